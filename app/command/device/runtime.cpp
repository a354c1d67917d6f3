#include <Kokkos_Core.hpp>
#include <array>
#include <sagitta/error.hpp>
#include <sagitta/spaces.hpp>

#include "session.hpp"

namespace sagitta::command {
namespace {

/// Kokkos would abort, even if only a host back end is wanted.
void require_gpu() {
#ifdef KOKKOS_ENABLE_CUDA
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return;
  throw Error(std::string("this is a CUDA build, and it finds no usable NVIDIA GPU (") +
              cudaGetErrorString(status) +
              "). It needs one for every back end; without one, use the build of `ci/build host`");
#endif
}

}  // namespace

std::vector<std::string> backend_names() {
  std::vector<std::string> names;
  EnabledSpaces::for_each(
      [&](auto space) { names.emplace_back(backend_name<typename decltype(space)::type>()); });
  return names;
}

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
}

void start_kokkos(Session& session) {
  if (Kokkos::is_initialized()) return;
  require_gpu();
  // Arguments are the one way to pass a setting that every supported Kokkos has.
  std::string program = "sagitta";
  std::string quiet = "--kokkos-disable-warnings";
  std::array<char*, 3> arguments{program.data(), quiet.data(), nullptr};
  int count = 2;
  Kokkos::initialize(count, arguments.data());
  session.stopwatch.lap("start " + session.backend);
}

void stop_kokkos() {
  if (Kokkos::is_initialized()) Kokkos::finalize();
}

}  // namespace sagitta::command
