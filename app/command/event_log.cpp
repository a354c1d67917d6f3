#include "event_log.hpp"

#include <fmt/format.h>

#include <sagitta/error.hpp>
#include <sstream>
#include <utility>

#include "session.hpp"

namespace sagitta::command {

EventLog::EventLog(const Ranks& ranks, std::vector<std::size_t> mine, std::size_t total)
    : ranks_(ranks), mine_(std::move(mine)), total_(total), progress_(ranks, mine_.size(), total) {}

void EventLog::record(std::size_t event, std::string failure) {
  const std::lock_guard lock(mutex_);
  unprinted_[event] = std::move(failure);
  if (ranks_.size() == 1 && total_ > 1) {
    for (; !unprinted_.empty() && unprinted_.begin()->first == mine_[printed_]; ++printed_) {
      print_failure(unprinted_.extract(unprinted_.begin()).mapped());
    }
  }
  progress_.advance();
}

void EventLog::finish(const std::string& trouble) {
  progress_.finish();
  std::string own = trouble + '\0';
  for (const auto& [event, failure] : unprinted_) {
    if (!failure.empty()) own += std::to_string(event) + ':' + failure + '\0';
  }
  const std::vector<std::string> reports = ranks_.exchange(own);
  if (ranks_.rank() > 0) return;

  std::string first_trouble;
  for (const std::string& text : reports) {
    std::istringstream stream(text);
    std::string its_trouble;
    std::getline(stream, its_trouble, '\0');
    if (first_trouble.empty()) first_trouble = its_trouble;
    for (std::size_t event = 0; stream >> event;) {
      std::getline(stream.ignore(), unprinted_[event], '\0');
    }
  }
  for (const auto& [event, failure] : unprinted_) {
    if (total_ == 1 && !failure.empty()) throw Error(failure);
    print_failure(failure);
  }
  if (!first_trouble.empty()) throw Error(first_trouble);
  if (failures_ > 0) throw Error(fmt::format("{} of {} events failed", failures_, total_));
}

void EventLog::print_failure(const std::string& failure) {
  if (failure.empty()) return;
  progress_.clear();
  report(Error(failure));
  ++failures_;
}

}  // namespace sagitta::command
