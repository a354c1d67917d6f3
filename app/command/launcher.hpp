#pragma once

// What mpirun tells a process that it started, which needs no MPI library to find out.

#include <optional>

namespace sagitta::command {

/// How many ranks mpirun started; nothing without it.
std::optional<int> launched_ranks();

/// How many of them are on this machine; 1 without mpirun.
int ranks_on_this_machine();

/// Which of those this is, from 0; nothing without mpirun.
std::optional<int> rank_on_this_machine();

/// Whether standard error reaches a terminal, directly or through an mpirun on this machine.
bool errors_reach_terminal();

}  // namespace sagitta::command
