#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace sagitta::command {

struct MpiPlugin;

/// The processes that share one job: those of mpirun, or else this one alone.
class Ranks {
 public:
  /// `job` describes the work. Ranks that were given different jobs each do their own, alone.
  explicit Ranks(const std::string& job);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// Whether a thread other than the first may make the calls below, one at a time.
  [[nodiscard]] bool allows_other_threads() const { return allows_other_threads_; }

  /// Every rank's text, in the order of the ranks. All must call it.
  [[nodiscard]] std::vector<std::string> exchange(const std::string& text) const;
  /// The sum of every rank's count. All must call it.
  [[nodiscard]] std::size_t sum(std::size_t count) const;

 private:
  const MpiPlugin* mpi_ = nullptr;
  int rank_ = 0;
  int size_ = 1;
  bool allows_other_threads_ = true;
};

}  // namespace sagitta::command
