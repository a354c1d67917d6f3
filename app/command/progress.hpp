#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <future>
#include <mutex>

#include "ranks.hpp"

namespace sagitta::command {

/// The line on a terminal that counts the events of all ranks. Every rank makes one and finishes
/// it, and in between must not use `ranks`, through which a thread gathers the counts.
class Progress {
 public:
  /// This rank has `mine` of the `total` events to do.
  Progress(const Ranks& ranks, std::size_t mine, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { finish(); }

  /// Counts one of this rank's events. Any thread may call it.
  void advance();
  /// Makes room for a message.
  void clear();
  /// Gives up this rank's remaining events, and removes the line once all ranks have.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  void follow_all_ranks();
  void show(std::size_t left);

  const Ranks& ranks_;
  std::size_t total_;
  bool is_shown_;
  std::size_t left_at_start_;  // over all ranks
  Clock::time_point start_ = Clock::now();

  std::mutex mutex_;
  std::size_t left_;           // on this rank
  Clock::time_point shown_{};  // zero while there is no line
  std::condition_variable none_left_;
  std::future<void> follower_;
};

}  // namespace sagitta::command
