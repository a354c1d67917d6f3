#include <Kokkos_Core.hpp>
#include <array>
#include <cstdlib>
#include <sagitta/error.hpp>
#include <sagitta/spaces.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#include "ranks.hpp"
#include "session.hpp"
#include "threads.hpp"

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

std::vector<int> cores_of_openmp_places() {
  std::vector<int> cores;
#ifdef KOKKOS_ENABLE_OPENMP
  for (int place = 0; place < omp_get_num_places(); ++place) {
    const std::size_t known = cores.size();
    cores.resize(known + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cores.data() + known);
  }
#endif
  return cores;
}

void start_kokkos(Session& session) {
  if (Kokkos::is_initialized()) return;
  require_gpu();
  // Kokkos deals a machine's GPUs out to its ranks, but would give each of them all the cores.
  if (ranks_on_this_machine() > 1 && std::getenv("OMP_NUM_THREADS") == nullptr) {
    setenv("KOKKOS_NUM_THREADS", std::to_string(core_count()).c_str(), 0);
  }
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
