#pragma once

#include <sys/types.h>

#include <filesystem>
#include <mutex>
#include <string>

namespace sagitta::io {

/// Names for temporary files in one folder. A killed process cannot tidy up, so the first name
/// starts a watcher: a shell that waits for this process to die, and then removes all such files.
class HiddenNames {
 public:
  explicit HiddenNames(std::filesystem::path folder) : folder_(std::move(folder)) {}
  HiddenNames(const HiddenNames&) = delete;
  HiddenNames& operator=(const HiddenNames&) = delete;
  /// Dismisses the watcher, so the files must be gone by then.
  ~HiddenNames();

  /// A path that no other call gives, on any machine that shares the folder. Any thread may ask.
  [[nodiscard]] std::string next();

 private:
  void start_watcher();

  std::filesystem::path folder_;
  std::mutex mutex_;
  std::string prefix_;
  long count_ = 0;
  pid_t watcher_ = -1;
  int lifeline_ = -1;  // the watcher reads the other end of this pipe, which our death closes
};

}  // namespace sagitta::io
