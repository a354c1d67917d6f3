#pragma once

#include <Kokkos_Core.hpp>
#include <string_view>
#include <type_traits>

#ifndef KOKKOS_ENABLE_SERIAL
#define SAGITTA_IF_SERIAL(X)
#else
#define SAGITTA_IF_SERIAL(X) X(Kokkos::Serial)
#endif

#ifndef KOKKOS_ENABLE_OPENMP
#define SAGITTA_IF_OPENMP(X)
#else
#define SAGITTA_IF_OPENMP(X) X(Kokkos::OpenMP)
#endif

#ifndef KOKKOS_ENABLE_CUDA
#define SAGITTA_IF_CUDA(X)
#else
#define SAGITTA_IF_CUDA(X) X(Kokkos::Cuda)
#endif

/// Expands X(Space) for each enabled space, fastest first; used for explicit instantiation.
#define SAGITTA_FOR_EACH_SPACE(X) SAGITTA_IF_CUDA(X) SAGITTA_IF_OPENMP(X) SAGITTA_IF_SERIAL(X)

namespace sagitta {

template <class Space>
inline constexpr bool runs_on_host =
    std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>;

template <class Space>
inline constexpr bool runs_on_one_thread = false;

#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr bool runs_on_one_thread<Kokkos::Serial> = true;
#endif

/// Stands for the space of an atomic on memory that one team alone uses, where a team on the host
/// is one thread.
template <class Space>
struct InTeam;

template <class Space>
inline constexpr bool runs_on_one_thread<InTeam<Space>> = runs_on_host<Space>;

namespace detail {

template <class Ignored, class... Spaces>
struct SpaceList {
  template <template <class...> class Target>
  using Apply = Target<Spaces...>;

  /// Calls `visit(std::type_identity<Space>{})` for each space; it makes no instance.
  template <class Visit>
  static void for_each(Visit visit) {
    (visit(std::type_identity<Spaces>{}), ...);
  }
};

/// Host memory that a kernel of `Space` can write.
template <class Space>
struct MailboxMemory {
  using Type = Kokkos::HostSpace;
};

#ifdef KOKKOS_ENABLE_CUDA
template <>
struct MailboxMemory<Kokkos::Cuda> {
  using Type = Kokkos::CudaHostPinnedSpace;
};
#endif

}  // namespace detail

#define SAGITTA_AFTER_COMMA(Space) , Space
using EnabledSpaces = detail::SpaceList<void SAGITTA_FOR_EACH_SPACE(SAGITTA_AFTER_COMMA)>;
#undef SAGITTA_AFTER_COMMA

/// "cuda", "openmp" or "serial".
template <class Space>
constexpr std::string_view backend_name() {
#ifdef KOKKOS_ENABLE_OPENMP
  if (std::is_same_v<Space, Kokkos::OpenMP>) return "openmp";
#endif
  return runs_on_host<Space> ? "serial" : "cuda";
}

}  // namespace sagitta
