#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "progress.hpp"
#include "ranks.hpp"

namespace sagitta::command {

/// Tells the user how events fare. Failures appear in the order of the events, whichever thread or
/// rank met them first: as they become known in one process, and at the end with several.
class EventLog {
 public:
  /// Every rank makes one. `mine` holds the events that it will record, ascending, out of `total`.
  EventLog(const Ranks& ranks, std::vector<std::size_t> mine, std::size_t total);

  /// Any thread may call it. `failure` is empty for an event that went well.
  void record(std::size_t event, std::string failure);

  /// All ranks call it. On the first, it throws an Error if any event failed. `trouble` is what
  /// stopped this rank early, or empty.
  void finish(const std::string& trouble);

 private:
  void print_failure(const std::string& failure);

  const Ranks& ranks_;
  std::vector<std::size_t> mine_;
  std::size_t total_;
  Progress progress_;

  std::mutex mutex_;
  std::map<std::size_t, std::string> unprinted_;
  std::size_t printed_ = 0;  // events of mine_ that need no more words
  std::size_t failures_ = 0;
};

}  // namespace sagitta::command
