#include "event_log.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <sagitta/error.hpp>
#include <sstream>
#include <utility>

#include "session.hpp"

namespace sagitta::command {

EventLog::EventLog(const Ranks& ranks, std::vector<std::size_t> mine, std::size_t total)
    : ranks_(ranks),
      mine_(std::move(mine)),
      total_(total),
      on_terminal_(total > 1 && ranks.size() == 1 && isatty(STDERR_FILENO) == 1) {}

void EventLog::record(std::size_t event, std::string failure) {
  const std::lock_guard lock(mutex_);
  ++recorded_;
  unprinted_[event] = std::move(failure);
  if (ranks_.size() > 1 || total_ == 1) return;
  for (; !unprinted_.empty() && unprinted_.begin()->first == mine_[printed_]; ++printed_) {
    print_failure(unprinted_.extract(unprinted_.begin()).mapped());
  }
  show_progress();
}

void EventLog::finish(const std::string& trouble) {
  clear_progress();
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
  clear_progress();
  report(Error(failure));
  ++failures_;
}

void EventLog::show_progress() {
  const auto now = Clock::now();
  if (!on_terminal_ || now - shown_ < std::chrono::milliseconds(100)) return;
  shown_ = now;
  const double rate = recorded_ / std::chrono::duration<double>(now - start_).count();
  const std::size_t left = mine_.size() - recorded_;
  fmt::print(stderr, "\r{} of {} events, {:.1f} a second, {:.0f} s left\033[K", total_ - left,
             total_, rate, left / rate);
}

void EventLog::clear_progress() {
  if (std::exchange(shown_, {}) != Clock::time_point{}) fmt::print(stderr, "\r\033[K");
}

}  // namespace sagitta::command
