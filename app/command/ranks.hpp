#pragma once

#include <string>
#include <vector>

namespace sagitta::command {

struct MpiPlugin;

/// How many ranks mpirun started on this machine; 1 without it.
int ranks_on_this_machine();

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

  /// Every rank's text, in the order of the ranks. All must call it.
  [[nodiscard]] std::vector<std::string> exchange(const std::string& text) const;

 private:
  const MpiPlugin* mpi_ = nullptr;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace sagitta::command
