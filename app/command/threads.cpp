#include "threads.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "launcher.hpp"
#include "session.hpp"

namespace sagitta::command {
namespace {

/// OMP_PROC_BIND pins the first thread to one core, and the threads that it starts inherit that.
cpu_set_t usable_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  for (const int core : cores_of_openmp_places()) CPU_SET(core, &cores);
  return cores;
}

}  // namespace

int core_count() {
  const cpu_set_t cores = usable_cores();
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_this_machine();
  return std::max(1, std::min(CPU_COUNT(&cores), share));
}

std::jthread start_unpinned(std::function<void()> work) {
  return std::jthread([cores = usable_cores(), work = std::move(work)] {
    sched_setaffinity(0, sizeof cores, &cores);
    work();
  });
}

void for_each_on_threads(std::size_t count, int threads,
                         const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::exception_ptr failure;
  std::once_flag first_failure;
  const auto take_turns = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
    }
  };

  std::vector<std::jthread> others;
  try {
    while (others.size() + 1 < std::min<std::size_t>(threads, count)) {
      others.push_back(start_unpinned(take_turns));
    }
  } catch (const std::system_error&) {
    // The threads that the system allowed do all the work.
  }
  take_turns();
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sagitta::command
