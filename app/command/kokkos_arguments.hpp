#pragma once

#include <string>
#include <vector>

namespace sagitta::command {

/// The arguments for Kokkos::initialize that give this process its share of a machine's cores and
/// of its `gpus`. Choices that the user made through Kokkos's or OpenMP's variables stand.
std::vector<std::string> kokkos_arguments(const std::string& backend, int gpus);

}  // namespace sagitta::command
