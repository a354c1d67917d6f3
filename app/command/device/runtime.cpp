#include <Kokkos_Core.hpp>
#include <sagitta/error.hpp>
#include <sagitta/spaces.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#include "kokkos_arguments.hpp"
#include "session.hpp"

namespace sagitta::command {
namespace {

/// 0 in a host build. A CUDA build needs one, or Kokkos would abort, whatever the back end.
int count_gpus() {
#ifdef KOKKOS_ENABLE_CUDA
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  throw Error(std::string("this is a CUDA build, and it finds no usable NVIDIA GPU (") +
              cudaGetErrorString(status) +
              "). It needs one for every back end; without one, use the build of `ci/build host`");
#else
  return 0;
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
#ifdef KOKKOS_ENABLE_OPENMP
  // Kokkos would start a thread on every core, only for them to spin.
  if (session.backend != "openmp") omp_set_num_threads(1);
#endif
  // Arguments are the one way to pass a setting that every supported Kokkos has.
  std::vector<std::string> words = kokkos_arguments(session.backend, count_gpus());
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  int count = static_cast<int>(words.size());
  Kokkos::initialize(count, arguments.data());
  session.stopwatch.lap("start " + session.backend);
}

void stop_kokkos() {
  if (Kokkos::is_initialized()) Kokkos::finalize();
}

}  // namespace sagitta::command
