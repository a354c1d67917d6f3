#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

namespace sagitta {

/// A caller's one-dimensional View of any layout, reduced to pointer, extent and stride.
/// It owns nothing. `Space` is the execution space that will read it.
template <class T, class Space>
class Span {
 public:
  Span() = default;

  KOKKOS_FUNCTION Span(T* data, std::int64_t size, std::int64_t stride = 1)
      : data_(data), size_(size), stride_(stride) {}

  template <class... Properties>
  Span(const Kokkos::View<Properties...>& view)
      : Span(view.data(), static_cast<std::int64_t>(view.extent(0)),
             static_cast<std::int64_t>(view.stride(0))) {
    using View = Kokkos::View<Properties...>;
    static_assert(static_cast<int>(View::rank) == 1,
                  "Sagitta takes one-dimensional Views: pass a Kokkos::subview of each column");
    static_assert(Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible,
                  "This View's memory cannot be reached from the execution space of the call");
  }

  template <class Mutable, std::enable_if_t<std::is_same_v<const Mutable, T>, int> = 0>
  KOKKOS_FUNCTION Span(const Span<Mutable, Space>& other)
      : Span(other.data(), other.size(), other.stride()) {}

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](std::int64_t i) const { return data_[i * stride_]; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* data() const { return data_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return size_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t stride() const { return stride_; }

 private:
  T* data_ = nullptr;
  std::int64_t size_ = 0;
  std::int64_t stride_ = 1;
};

/// Where a kernel of `Space` leaves one value: a rank-0 View, a pointer that it can write
/// through, or nowhere.
template <class T, class Space>
class Slot {
 public:
  Slot(T* data = nullptr) : data_(data) {}

  template <class... Properties>
  Slot(const Kokkos::View<Properties...>& view) : data_(view.data()) {
    using View = Kokkos::View<Properties...>;
    static_assert(static_cast<int>(View::rank) == 0, "A single result goes to a rank-0 View");
    static_assert(Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible,
                  "This View's memory cannot be reached from the execution space of the call");
  }

  [[nodiscard]] T* data() const { return data_; }

 private:
  T* data_;
};

}  // namespace sagitta
