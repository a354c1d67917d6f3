#pragma once

// The caller's Spheres, reduced to pointers and strides for the precompiled kernels.

#include <cstdint>
#include <sagitta/detail/arrays.hpp>
#include <sagitta/detail/contact_rule.hpp>
#include <sagitta/error.hpp>
#include <sagitta/spheres.hpp>
#include <string>
#include <type_traits>

namespace sagitta::detail {

/// One number for each sphere: an array, or else one value for all. T is const for an input.
template <class T>
struct Field {
  using Value = std::remove_const_t<T>;
  T* data = nullptr;
  std::int64_t size = -1;  // −1 where there is no array
  int stride_bytes = 0;    // so narrow that an address takes one instruction
  Value common = 0;

  static Field of(T* data, std::int64_t size, std::int64_t stride) {
    const std::int64_t bytes = size > 1 ? stride * std::int64_t{sizeof(T)} : 0;
    if (bytes != static_cast<int>(bytes)) {
      throw Error("spheres: neighbouring elements of an array must be less than 2 GiB apart");
    }
    return {data, size, static_cast<int>(bytes)};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_array() const { return size >= 0; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T& element(int i) const {
    using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
    return *reinterpret_cast<T*>(reinterpret_cast<Byte*>(data) + std::int64_t{i} * stride_bytes);
  }
  KOKKOS_FORCEINLINE_FUNCTION Value operator[](int i) const { return data ? element(i) : common; }
};

template <class T>
struct VectorField {
  Field<T> axes[3];

  [[nodiscard]] int dimensions() const {
    return axes[0].is_array() + axes[1].is_array() + axes[2].is_array();
  }
  KOKKOS_FORCEINLINE_FUNCTION Vector<std::remove_const_t<T>> operator[](int i) const {
    return {axes[0][i], axes[1][i], axes[2][i]};
  }
};

template <class T>
struct SphereFields {
  VectorField<T> centres;
  Field<T> radii;
  VectorField<T> velocities;

  /// In the order x, y, z, radius, vx, vy, vz.
  [[nodiscard]] const Field<T>& field(int k) const {
    return k < 3 ? centres.axes[k] : (k == 3 ? radii : velocities.axes[k - 4]);
  }

  /// 0 for a set that is absent.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size() const {
    return static_cast<int>(max<std::int64_t>(centres.axes[0].size, 0));
  }
};

/// One set or two. Kernels number the second set's spheres after the first's.
template <class T>
struct SphereInput {
  SphereFields<const T> sets[2];

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_two_sets() const {
    return sets[1].centres.axes[0].is_array();
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size() const {
    return sets[0].size() + sets[1].size();
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int set_of(int index) const {
    return index < sets[0].size() ? 0 : 1;
  }

  /// Velocities are read only if the rule has a time step.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MovingBall<T> wrapped(
      int index, const ContactRule<T>& rule) const {
    const int set = set_of(index);
    const SphereFields<const T>& fields = sets[set];
    const int i = set == 0 ? index : index - sets[0].size();
    const T radius = fields.radii[i];
    return {{rule.wrap(fields.centres[i]), radius},
            rule.moves() ? fields.velocities[i] : Vector<T>{}};
  }
};

template <class T, class Space, class Array>
Field<T> field_of(const Array& array) {
  if constexpr (std::is_arithmetic_v<Array>) {
    return {.common = static_cast<std::remove_const_t<T>>(array)};
  } else {
    static_assert(std::is_same_v<Value<Array>, std::remove_const_t<T>>,
                  "Centres, radii and velocities must be all float or all double");
    const auto span = as_span<Space>(array);
    return Field<T>::of(span.data(), span.size(), span.stride());
  }
}

template <class T, class Space>
VectorField<T> vector_field_of(AtRest /*velocities*/) {
  return {};
}

template <class T, class Space, class... Arrays>
VectorField<T> vector_field_of(const Columns<Arrays...>& columns) {
  static_assert(sizeof...(Arrays) == 2 || sizeof...(Arrays) == 3, "Columns takes 2 or 3 arrays");
  return std::apply(
      [](const auto&... axes) { return VectorField<T>{{field_of<T, Space>(axes)...}}; },
      columns.axes);
}

template <class T, class Space, class... Properties>
VectorField<T> vector_field_of(const Kokkos::View<Properties...>& view) {
  using View = Kokkos::View<Properties...>;
  static_assert(static_cast<int>(View::rank) == 2,
                "Centres and velocities are an n × 2 or n × 3 View, or Columns{x, y, z}");
  static_assert(std::is_same_v<Value<View>, std::remove_const_t<T>>,
                "Centres, radii and velocities must be all float or all double");
  static_assert(Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible,
                "This View's memory cannot be reached from the execution space of the call");
  const auto size = static_cast<std::int64_t>(view.extent(0));
  const auto dimensions = static_cast<std::int64_t>(view.extent(1));
  if (dimensions != 2 && dimensions != 3) {
    throw Error("spheres: a View of centres or velocities has " + std::to_string(dimensions) +
                " columns; it needs 2 or 3");
  }
  VectorField<T> field;
  for (int axis = 0; axis < dimensions; ++axis) {
    field.axes[axis] = Field<T>::of(size > 0 ? view.data() + axis * view.stride(1) : nullptr, size,
                                    static_cast<std::int64_t>(view.stride(0)));
  }
  return field;
}

template <class T, class Space, class... Parts>
SphereFields<T> fields_of(const Spheres<Parts...>& spheres) {
  static_assert(std::is_same_v<const T, const float> || std::is_same_v<const T, const double>,
                "Spheres are float or double");
  return {vector_field_of<T, Space>(spheres.centres), field_of<T, Space>(spheres.radii),
          vector_field_of<T, Space>(spheres.velocities)};
}

/// The precision of Spheres, or of their parts.
template <class Array>
struct Precision {
  using Type = Value<Array>;
};
template <class First, class... Rest>
struct Precision<Columns<First, Rest...>> : Precision<First> {};
template <class Centres, class Radii, class Velocities>
struct Precision<Spheres<Centres, Radii, Velocities>> : Precision<Centres> {};
template <class First, class Second>
struct Precision<Between<First, Second>> : Precision<First> {};

template <class Input>
using RealOf = typename Precision<Input>::Type;

template <class Space, class... Parts>
auto input_of(const Spheres<Parts...>& spheres) {
  using T = RealOf<Spheres<Parts...>>;
  return SphereInput<T>{{fields_of<const T, Space>(spheres), {}}};
}

template <class Space, class First, class Second>
auto input_of(const Between<First, Second>& sets) {
  using T = RealOf<First>;
  return SphereInput<T>{
      {fields_of<const T, Space>(sets.first), fields_of<const T, Space>(sets.second)}};
}

}  // namespace sagitta::detail

/// Expands X(Space, T) for each precision of spheres.
#define SAGITTA_FOR_EACH_REAL(X, Space) X(Space, float) X(Space, double)
