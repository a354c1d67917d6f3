#include "id_index.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace sagitta::io {

IdIndex::IdIndex(std::vector<std::int64_t> ids) : ids_(std::move(ids)) {
  if (ids_.empty()) return;
  std::int64_t highest = lowest_ = ids_[0];
  for (const std::int64_t id : ids_) {
    lowest_ = std::min(lowest_, id);
    highest = std::max(highest, id);
  }
  // A small table can afford to be roomy, and each collision costs a mispredicted branch.
  const std::size_t roomy = std::min<std::size_t>(32 * ids_.size(), 1 << 16);
  const std::size_t hashed_size = std::bit_ceil(std::max(2 * ids_.size(), roomy));
  is_direct_ = offset_of(highest) < hashed_size;
  const std::size_t size = is_direct_ ? offset_of(highest) + 1 : hashed_size;
  reserve_large(rows_, size);
  rows_.resize(size, absent);
  for (int row = 0; row < std::ssize(ids_); ++row) {
    int& slot = rows_[is_direct_ ? offset_of(ids_[row]) : hashed_slot(ids_[row])];
    if (slot == absent) {
      slot = row;
    } else if (first_repeat_ == absent) {
      first_repeat_ = row;
    }
  }
}

}  // namespace sagitta::io
