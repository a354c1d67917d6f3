#include "progress.hpp"

#include <cstdio>
#include <utility>

#include "launcher.hpp"

namespace sagitta::command {
namespace {

constexpr std::chrono::milliseconds interval(100);

}  // namespace

Progress::Progress(const Ranks& ranks, std::size_t mine, std::size_t total)
    : ranks_(ranks),
      total_(total),
      is_shown_(total > 1 && ranks.sum(ranks.rank() == 0 && errors_reach_terminal()) > 0 &&
                ranks.sum(!ranks.allows_other_threads()) == 0),
      left_at_start_(ranks.sum(mine)),
      left_(mine) {
  if (!is_shown_ || ranks.size() == 1) return;
  // If no thread can start, `finish` takes this rank's part.
  follower_ =
      std::async(std::launch::async | std::launch::deferred, [this] { follow_all_ranks(); });
}

void Progress::advance() {
  const std::lock_guard lock(mutex_);
  --left_;
  if (is_shown_ && ranks_.size() == 1 && Clock::now() - shown_ >= interval) show(left_);
}

void Progress::clear() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(shown_, {}) != Clock::time_point{}) std::fputs("\r\033[K", stderr);
}

void Progress::finish() {
  std::unique_lock lock(mutex_);
  left_ = 0;
  none_left_.notify_one();
  lock.unlock();
  if (follower_.valid()) follower_.wait();
  clear();
}

void Progress::follow_all_ranks() {
  for (std::size_t left = left_at_start_; left > 0;) {
    std::unique_lock lock(mutex_);
    none_left_.wait_for(lock, interval, [this] { return left_ == 0; });
    const std::size_t mine = left_;
    lock.unlock();
    left = ranks_.sum(mine);
    lock.lock();
    if (ranks_.rank() == 0 && left < left_at_start_) show(left);
  }
}

void Progress::show(std::size_t left) {
  shown_ = Clock::now();
  const double rate =
      (left_at_start_ - left) / std::chrono::duration<double>(shown_ - start_).count();
  // Unlike fmt::print, this cannot throw, which would leave the other ranks waiting.
  std::fprintf(stderr, "\r%zu of %zu events, %.1f a second, %.0f s left\033[K", total_ - left,
               total_, rate, left / rate);
}

}  // namespace sagitta::command
