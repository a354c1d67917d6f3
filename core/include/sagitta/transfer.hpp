#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <sagitta/kokkos_versions.hpp>
#include <string>
#include <vector>

namespace sagitta {
namespace detail {

/// Queues a copy between contiguous arrays on `exec`.
template <class ToMemory, class FromMemory, class Space, class T>
void copy(const Space& exec, T* to, const T* from, std::size_t count) {
  using Bytes = Kokkos::View<char*, ToMemory, Kokkos::MemoryUnmanaged>;
  using ConstBytes = Kokkos::View<const char*, FromMemory, Kokkos::MemoryUnmanaged>;
  if (count == 0) return;
  Kokkos::deep_copy(exec, Bytes(reinterpret_cast<char*>(to), count * sizeof(T)),
                    ConstBytes(reinterpret_cast<const char*>(from), count * sizeof(T)));
}

}  // namespace detail

/// A new View in the memory of `exec` with a copy of `values`.
template <class Space, class T>
Kokkos::View<T*, typename Space::memory_space> to_device(
    const Space& exec, const std::vector<T>& values, const std::string& label = "sagitta::input") {
  Kokkos::View<T*, typename Space::memory_space> view(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, label), values.size());
  detail::copy<typename Space::memory_space, Kokkos::HostSpace>(exec, view.data(), values.data(),
                                                                values.size());
  detail::wait_for(exec, "sagitta::to_device");
  return view;
}

/// A copy of a contiguous array in the memory of `exec`, after all work queued on `exec`.
template <class Space, class T>
std::vector<T> to_host(const Space& exec, const T* data, std::size_t count) {
  std::vector<T> values(count);
  detail::copy<Kokkos::HostSpace, typename Space::memory_space>(exec, values.data(), data, count);
  detail::wait_for(exec, "sagitta::to_host");
  return values;
}

/// The same for a Buffer or a contiguous View.
template <class Space, class Array>
auto to_host(const Space& exec, const Array& array) {
  if constexpr (Kokkos::is_view<Array>::value) {
    static_assert(!std::is_same_v<typename Array::array_layout, Kokkos::LayoutStride>,
                  "to_host needs a contiguous View");
  }
  return to_host(exec, array.data(), static_cast<std::size_t>(array.size()));
}

}  // namespace sagitta
