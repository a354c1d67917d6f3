#include "sink.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <optional>
#include <sagitta/io/text_file.hpp>
#include <utility>

namespace sagitta::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_with(const std::string& path, int error) {
  throw FileError(path, std::string("cannot write: ") + strerror(error));
}

std::optional<mode_t> mode_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return status.st_mode;
}

fs::path descriptor_folder() { return fs::weakly_canonical("/dev/fd"); }

/// The open descriptor that a target such as /dev/stdout stands for. Replacing the file behind it
/// would undo a shell's `>>`.
std::optional<int> descriptor_of(const fs::path& target) {
  const auto number = parse_number<int>(target.filename().string());
  return number && target.parent_path() == descriptor_folder() ? number : std::nullopt;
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
    if (error) fail_with(path, error.value());
    if (descriptor_of(target) || !fs::is_symlink(target, error)) return target;
    target = target.parent_path() / fs::read_symlink(target);
  }
  fail_with(path, ELOOP);
}

/// The path through which a file without a name can be given one.
std::string handle_of(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

/// -1 on a file system that has no such files, as NFS, or without /proc.
int open_unnamed(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0 || access(handle_of(descriptor).c_str(), F_OK) == 0) return descriptor;
  close(descriptor);
  return -1;
}

}  // namespace

Sink::Sink(std::string path) : path_(std::move(path)), target_(follow_links(path_)) {}

void Sink::fail() const { fail_with(path_, errno); }

bool Sink::is_replaced_whole() const {
  return !descriptor_of(target_) && S_ISREG(mode_of(target_).value_or(S_IFREG));
}

void Sink::prepare(std::shared_ptr<HiddenNames> names) {
  names_ = std::move(names);
  if (const auto descriptor = descriptor_of(target_)) {
    if (fcntl(*descriptor, F_GETFL) < 0) fail();
    return;
  }
  if (const auto mode = mode_of(target_)) {
    if (S_ISDIR(*mode)) fail_with(path_, EISDIR);
    if (access(target_.c_str(), W_OK) != 0) fail();
    if (!S_ISREG(*mode)) return;
  } else if (errno != ENOENT) {
    fail();
  }
  // A trial: the real draft waits for its text, so that a hidden file lives as briefly as it can.
  open_draft();
  discard();
}

void Sink::open_draft() {
  is_draft_ = true;
  descriptor_ = open_unnamed(target_.parent_path());
  if (descriptor_ < 0) {
    hidden_name_ = names_->next();
    descriptor_ = ::open(hidden_name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  }
  if (descriptor_ < 0) fail();
  if (const auto mode = mode_of(target_)) fchmod(descriptor_, *mode & 0777);
}

void Sink::open() {
  if (descriptor_ >= 0) return;
  if (is_replaced_whole()) return open_draft();
  const auto shared = descriptor_of(target_);
  descriptor_ =
      shared ? fcntl(*shared, F_DUPFD_CLOEXEC, 0) : ::open(target_.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail();
}

void Sink::write(std::string_view bytes) {
  open();
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void Sink::finish() {
  open();
  // NFS tells of a full disk at any close. A draft must stay open, or it may vanish.
  const int last =
      is_draft_ ? fcntl(descriptor_, F_DUPFD_CLOEXEC, 0) : std::exchange(descriptor_, -1);
  if (last < 0 || close(last) != 0) fail();
}

bool Sink::link_as(const std::string& name) const {
  const std::string handle = handle_of(descriptor_);
  return linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void Sink::put_in_place() {
  if (!is_draft_) return;
  if (hidden_name_.empty()) {
    if (link_as(target_)) return discard();
    // Only a rename can replace a file, and it needs a name to start from.
    if (errno != EEXIST) fail();
    hidden_name_ = names_->next();
    if (!link_as(hidden_name_)) fail();
  }
  if (rename(hidden_name_.c_str(), target_.c_str()) != 0) fail();
  hidden_name_.clear();
  discard();
}

void Sink::discard() {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  if (!hidden_name_.empty()) unlink(std::exchange(hidden_name_, {}).c_str());
  is_draft_ = false;
}

}  // namespace sagitta::io
