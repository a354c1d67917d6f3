#pragma once

#include <cstddef>
#include <functional>

namespace sagitta::command {

/// The cores that this process may keep busy: its own, or its share among the ranks of a machine.
int core_count();

/// Calls `work(index)` for each index below `count`, starting them in order, on at most `threads`
/// threads, the caller's among them. After an exception no more are started, and it is rethrown.
void for_each_on_threads(std::size_t count, int threads,
                         const std::function<void(std::size_t)>& work);

}  // namespace sagitta::command
