#include "kokkos_arguments.hpp"

#include <algorithm>
#include <cstdlib>
#include <initializer_list>

#include "launcher.hpp"
#include "threads.hpp"

namespace sagitta::command {
namespace {

bool any_is_set(std::initializer_list<const char*> variables) {
  return std::ranges::any_of(variables, [](auto name) { return std::getenv(name) != nullptr; });
}

}  // namespace

std::vector<std::string> kokkos_arguments(const std::string& backend, int gpus) {
  std::vector<std::string> arguments{"sagitta", "--kokkos-disable-warnings"};
  if (backend == "openmp" && ranks_on_this_machine() > 1 &&
      !any_is_set({"OMP_NUM_THREADS", "KOKKOS_NUM_THREADS"})) {
    arguments.push_back("--kokkos-num-threads=" + std::to_string(core_count()));
  }
  // Kokkos selects this device again before each of its CUDA calls, so it holds on every thread.
  const int rank = rank_on_this_machine().value_or(-1);
  if (gpus > 0 && rank >= 0 &&
      !any_is_set({"KOKKOS_DEVICE_ID", "KOKKOS_VISIBLE_DEVICES", "KOKKOS_MAP_DEVICE_ID_BY"})) {
    arguments.push_back("--kokkos-device-id=" + std::to_string(rank % gpus));
  }
  return arguments;
}

}  // namespace sagitta::command
