#include "hidden_names.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <random>

namespace sagitta::io {

HiddenNames::~HiddenNames() {
  if (watcher_ > 0) {
    kill(watcher_, SIGKILL);
    while (waitpid(watcher_, nullptr, 0) < 0 && errno == EINTR) continue;
  }
  if (lifeline_ >= 0) close(lifeline_);
}

std::string HiddenNames::next() {
  const std::lock_guard lock(mutex_);
  if (prefix_.empty()) {
    prefix_ = folder_ / fmt::format(".sagitta-{}-{:08x}-", getpid(), std::random_device()());
    start_watcher();
  }
  return prefix_ + std::to_string(count_++);
}

/// Where no process can be started, the outputs are still right, so that is no error.
void HiddenNames::start_watcher() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
  lifeline_ = ends[1];

  // Its own session and the trap let it outlive a signal to our whole group or batch job.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  std::string shell = "/bin/sh";
  std::string option = "-c";
  std::string script = R"(trap '' HUP INT TERM; read -r line; command -p rm -f -- "$0"*)";
  const std::array<char*, 5> arguments{shell.data(), option.data(), script.data(), prefix_.data()};
  const std::array<char*, 1> no_environment{};
  if (posix_spawn(&watcher_, shell.c_str(), &actions, &attributes, arguments.data(),
                  no_environment.data()) != 0) {
    watcher_ = -1;
  }
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(ends[0]);
}

}  // namespace sagitta::io
