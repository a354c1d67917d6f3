#pragma once

#include <cstddef>
#include <functional>
#include <thread>

namespace sagitta::command {

/// The cores that this process may keep busy: its own, or its share among the ranks of a machine.
int core_count();

/// Starts a thread that may run on any of this process's cores, even if OpenMP pinned the caller.
std::jthread start_unpinned(std::function<void()> work);

/// Calls `work(index)` for each index below `count`, starting them in order, on at most `threads`
/// threads, the caller's among them. After an exception no more are started, and it is rethrown.
void for_each_on_threads(std::size_t count, int threads,
                         const std::function<void(std::size_t)>& work);

}  // namespace sagitta::command
