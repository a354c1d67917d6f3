#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <optional>
#include <sagitta/io/output_file.hpp>
#include <sagitta/io/text_file.hpp>

namespace sagitta::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int error = errno) {
  throw FileError(path, fmt::format("cannot write: {}", strerror(error)));
}

std::optional<struct stat> status_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return status;
}

fs::path descriptor_folder() { return fs::weakly_canonical("/dev/fd"); }

/// The open descriptor that a target such as /dev/stdout stands for. Replacing the file behind it
/// would undo a shell's `>>`.
std::optional<int> descriptor_of(const fs::path& target) {
  if (target.parent_path() != descriptor_folder()) return std::nullopt;
  return parse_number<int>(target.filename().string());
}

/// Where a write to `path` lands, even through a link to a file that does not exist yet.
fs::path follow_links(const std::string& path) {
  if (path.empty()) throw Error("an output path is empty");
  if (path == "-") return descriptor_folder() / "1";
  constexpr int max_links = 40;
  fs::path target = fs::absolute(path);
  for (int links = 0; links < max_links; ++links) {
    std::error_code error;
    target = fs::canonical(target.parent_path(), error) / target.filename();
    if (error) fail(path, error.value());
    if (descriptor_of(target) || !fs::is_symlink(target, error)) return target;
    target = target.parent_path() / fs::read_symlink(target);
  }
  fail(path, ELOOP);
}

bool is_replaced_whole(const std::string& target) {
  const auto status = status_of(target);
  return !descriptor_of(target) && (!status || S_ISREG(status->st_mode));
}

/// Makes a new hidden file beside `target`, with its permissions. Returns -1 on failure.
int create_beside(const fs::path& target, std::string& name) {
  for (int attempt = 0;; ++attempt) {
    const fs::path path = target.parent_path() / fmt::format(".sagitta-{}-{}", getpid(), attempt);
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno == EEXIST) continue;
    if (descriptor < 0) return -1;
    name = path;
    if (const auto status = status_of(target)) fchmod(descriptor, status->st_mode & 0777);
    return descriptor;
  }
}

void check_writable(const std::string& path, const std::string& target) {
  if (const auto descriptor = descriptor_of(target)) {
    if (fcntl(*descriptor, F_GETFL) < 0) fail(path);
    return;
  }
  if (const auto status = status_of(target)) {
    if (S_ISDIR(status->st_mode)) fail(path, EISDIR);
    if (access(target.c_str(), W_OK) != 0) fail(path);
    if (!S_ISREG(status->st_mode)) return;
  } else if (errno != ENOENT) {
    fail(path);
  }
  // The real file is made only when there is text for it, so that a killed run leaves nothing.
  std::string probe;
  const int descriptor = create_beside(target, probe);
  if (descriptor < 0) fail(path);
  ::close(descriptor);
  unlink(probe.c_str());
}

}  // namespace

OutputFile::OutputFile(std::string path, std::string target)
    : path_(std::move(path)), target_(std::move(target)), buffer_(buffer_bytes) {}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)),
      target_(std::move(other.target_)),
      temporary_(std::exchange(other.temporary_, {})),
      stream_(std::exchange(other.stream_, nullptr)),
      buffer_(std::move(other.buffer_)),
      used_(std::exchange(other.used_, 0)) {}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) gzclose(stream_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view text) {
  if (used_ + text.size() > buffer_.size()) flush();
  if (text.size() > buffer_.size()) return send(text);
  used_ += text.copy(buffer_.data() + used_, text.size());
}

int OutputFile::open_descriptor() {
  if (is_replaced_whole(target_)) return create_beside(target_, temporary_);
  if (const auto descriptor = descriptor_of(target_)) return dup(*descriptor);
  return ::open(target_.c_str(), O_WRONLY | O_CLOEXEC);
}

void OutputFile::send(std::string_view text) {
  if (stream_ == nullptr) {
    const int descriptor = open_descriptor();
    if (descriptor < 0) fail(path_);
    stream_ = gzdopen(descriptor, lower_case(path_).ends_with(".gz") ? "wb1" : "wbT");
    if (stream_ == nullptr) fail(path_, ENOMEM);
  }
  if (gzfwrite(text.data(), 1, text.size(), stream_) != text.size()) fail(path_);
}

void OutputFile::flush() { send({buffer_.data(), std::exchange(used_, 0)}); }

void OutputFile::close() {
  flush();
  if (gzclose(std::exchange(stream_, nullptr)) != Z_OK) fail(path_);
}

void commit(std::vector<OutputFile*> files) {
  std::erase(files, nullptr);
  for (OutputFile* file : files) file->close();
  for (OutputFile* file : files) {
    if (file->temporary_.empty()) continue;
    if (rename(file->temporary_.c_str(), file->target_.c_str()) != 0) fail(file->path_);
    file->temporary_.clear();
  }
}

Outputs::Outputs(const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    const auto status = status_of(input);
    if (status && S_ISREG(status->st_mode)) inputs_[{status->st_dev, status->st_ino}] = input;
  }
}

OutputFile Outputs::open(const std::string& path) {
  const std::string target = follow_links(path);
  if (const auto status = status_of(target)) {
    if (const auto input = inputs_.find({status->st_dev, status->st_ino}); input != inputs_.end()) {
      throw FileError(path, "writing it would overwrite the input " + input->second);
    }
  }
  check_writable(path, target);
  if (is_replaced_whole(target) && !targets_.insert(target).second) {
    throw FileError(path, "two outputs would go to this one file");
  }
  return {path, target};
}

}  // namespace sagitta::io
