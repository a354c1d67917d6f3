#pragma once

// Lists that one group of lanes works through and fills together.

#include <cstdint>
#include <sagitta/detail/lanes.hpp>

namespace sagitta::detail::seeding {

/// Each lane owns the items [first, first + count). Deals all of them out, a lane each and in
/// order, to `visit(owner's lane, item, present)`. A lane that is left over repeats the last item.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void deal_out(int first, int count, Visit visit) {
  const int end = lanes::inclusive_sum(count);
  const int total = lanes::shuffle(end, lanes::width() - 1);
  const int shift = first - (end - count);
  for (int round = 0; round < total; round += lanes::width()) {
    const bool present = lanes::width() == 1 || round + lanes::index() < total;
    const int own = present ? round + lanes::index() : total - 1;
    int owner = 0;
    SAGITTA_UNROLL
    for (int step = lanes::width() / 2; step > 0; step /= 2) {
      if (lanes::shuffle(end, owner + step - 1) <= own) owner += step;
    }
    visit(owner, own + lanes::shuffle(shift, owner), present);
  }
}

/// Grows `size` by the lanes whose `add` is 1 and not 0, and returns this lane's place among them.
KOKKOS_FORCEINLINE_FUNCTION int grow(int& size, int add) {
  const std::uint32_t adding = lanes::ballot(add != 0);
  const int place = size + (lanes::width() > 1 ? popcount(adding & lanes::below()) : 0);
  size += lanes::width() > 1 ? popcount(adding) : add;
  return place;
}

/// Whether to store at the place that `grow` gave. A lone thread always does, which spares it a
/// branch that it cannot predict.
KOKKOS_FORCEINLINE_FUNCTION bool stores(bool add) { return lanes::width() == 1 || add; }

}  // namespace sagitta::detail::seeding
