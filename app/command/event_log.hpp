#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "ranks.hpp"

namespace sagitta::command {

/// Tells the user how events fare. Failures appear in the order of the events, whichever thread or
/// rank met them first: as they become known in one process, and at the end with several.
class EventLog {
 public:
  /// `mine` holds the events that this rank will record, ascending, out of `total`.
  EventLog(const Ranks& ranks, std::vector<std::size_t> mine, std::size_t total);

  /// Any thread may call it. `failure` is empty for an event that went well.
  void record(std::size_t event, std::string failure);

  /// All ranks call it. On the first, it throws an Error if any event failed. `trouble` is what
  /// stopped this rank early, or empty.
  void finish(const std::string& trouble);

 private:
  using Clock = std::chrono::steady_clock;

  void show_progress();
  void clear_progress();
  void print_failure(const std::string& failure);

  const Ranks& ranks_;
  std::vector<std::size_t> mine_;
  std::size_t total_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_{};

  std::mutex mutex_;
  std::map<std::size_t, std::string> unprinted_;
  std::size_t printed_ = 0;  // events of mine_ that need no more words
  std::size_t recorded_ = 0;
  std::size_t failures_ = 0;
};

}  // namespace sagitta::command
