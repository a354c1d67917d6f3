#include "ranks.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <sagitta/error.hpp>

#include "launcher.hpp"
#include "mpi/plugin.hpp"

namespace sagitta::command {
namespace {

namespace fs = std::filesystem;

const MpiPlugin* load_plugin() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& place : {folder, folder / SAGITTA_INSTALLED_PLUGIN_FOLDER}) {
    const fs::path file = place / "sagitta_mpi.so";
    if (!fs::exists(file)) continue;
    // Open MPI's own modules look for its symbols among the global ones.
    void* const module = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* const plugin = module != nullptr ? dlsym(module, "sagitta_mpi_plugin") : nullptr;
    if (plugin == nullptr) throw Error(std::string("cannot load MPI: ") + dlerror());
    return static_cast<const MpiPlugin*>(plugin);
  }
  throw Error("this build has no MPI (sagitta_mpi.so), so it cannot share events among ranks");
}

}  // namespace

Ranks::Ranks(const std::string& job) {
  if (launched_ranks().value_or(1) <= 1) return;
  mpi_ = load_plugin();
  allows_other_threads_ = mpi_->start(&rank_, &size_);
  const std::string digest = std::to_string(std::hash<std::string>()(job));
  const std::vector<std::string> digests = exchange(digest);
  if (std::count(digests.begin(), digests.end(), digest) == size_) return;
  rank_ = 0;
  size_ = 1;
}

Ranks::~Ranks() {
  if (mpi_ != nullptr) mpi_->stop();
}

std::vector<std::string> Ranks::exchange(const std::string& text) const {
  if (size_ == 1) return {text};
  const auto gather = [this](void* all, const std::vector<int>& bytes) {
    std::vector<int> offsets(size_);
    std::exclusive_scan(bytes.begin(), bytes.end(), offsets.begin(), 0);
    mpi_->all_gather(all, bytes.data(), offsets.data());
  };
  std::vector<int> lengths(size_, static_cast<int>(text.size()));
  gather(lengths.data(), std::vector<int>(size_, sizeof(int)));

  std::string all;
  for (int rank = 0; rank < size_; ++rank) {
    all += rank == rank_ ? text : std::string(lengths[rank], '\0');
  }
  gather(all.data(), lengths);
  std::vector<std::string> texts;
  for (std::size_t at = 0; const int length : lengths) {
    texts.push_back(all.substr(at, length));
    at += length;
  }
  return texts;
}

std::size_t Ranks::sum(std::size_t count) const {
  std::size_t all = 0;
  for (const std::string& text : exchange(std::to_string(count))) all += std::stoull(text);
  return all;
}

}  // namespace sagitta::command
