#pragma once

// An order maps a key's bits to an unsigned image that compares as the keys should.

#include <cstdint>
#include <sagitta/scalar.hpp>
#include <type_traits>

namespace sagitta::detail {

template <class Unsigned>
struct IntegerOrder {
  using Word = Unsigned;
  Word flip;  // the sign bit of a signed key

  KOKKOS_FORCEINLINE_FUNCTION Word operator()(Word key) const { return key ^ flip; }
  /// A key that no other follows.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word last() const { return ~flip; }
};

/// The zeros are equal, and all NaNs are equal and last, since back ends differ in a NaN's sign.
template <class Float>
struct FloatOrder {
  using Word = Bits<Float>;

  KOKKOS_FORCEINLINE_FUNCTION Word operator()(Word key) const {
    const Word magnitude = key & ~sign_bit<Float>;
    if (magnitude > infinity_bits<Float>) return last();
    return key == magnitude ? sign_bit<Float> + magnitude : sign_bit<Float> - magnitude;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word last() const { return ~Word{0}; }
};

template <class Key>
KOKKOS_FORCEINLINE_FUNCTION auto order_of() {
  if constexpr (std::is_floating_point_v<Key>) {
    return FloatOrder<Key>{};
  } else {
    return IntegerOrder<Bits<Key>>{std::is_signed_v<Key> ? sign_bit<Key> : 0};
  }
}

template <class Key>
KOKKOS_FORCEINLINE_FUNCTION Bits<Key> image_of(Key key) {
  return order_of<Key>()(bit_cast<Bits<Key>>(key));
}

}  // namespace sagitta::detail
