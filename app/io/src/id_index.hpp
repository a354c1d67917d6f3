#pragma once

#include <cstdint>
#include <vector>

#include "large_arrays.hpp"

namespace sagitta::io {

/// Finds the row that holds an id. Ids that lie close together index a table directly, and others
/// are hashed into it; std::unordered_map would take longer than reading the file does.
class IdIndex {
 public:
  static constexpr int absent = -1;

  explicit IdIndex(std::vector<std::int64_t> ids);

  /// Indexes the field `id` of each record.
  template <class Record>
  IdIndex(const std::vector<Record>& records, std::int64_t Record::*id)
      : IdIndex(column_of(records, id)) {}

  /// The first row with this id, or `absent`.
  [[nodiscard]] int row_of(std::int64_t id) const {
    if (!is_direct_) return rows_[hashed_slot(id)];
    return offset_of(id) < rows_.size() ? rows_[offset_of(id)] : absent;
  }

  /// The first row whose id an earlier row has, or `absent`.
  [[nodiscard]] int first_repeat() const { return first_repeat_; }

 private:
  template <class Record>
  static std::vector<std::int64_t> column_of(const std::vector<Record>& records,
                                             std::int64_t Record::*id) {
    std::vector<std::int64_t> ids;
    reserve_large(ids, records.size());
    for (const Record& record : records) ids.push_back(record.*id);
    return ids;
  }

  [[nodiscard]] std::uint64_t offset_of(std::int64_t id) const {
    return static_cast<std::uint64_t>(id) - static_cast<std::uint64_t>(lowest_);
  }

  /// TrackML's particle ids differ in their high bits alone.
  static std::uint64_t scrambled(std::uint64_t bits) {
    bits *= 0x9E3779B97F4A7C15;
    return bits ^ bits >> 32;
  }

  /// The slot that holds the id's row, or else the free one that would.
  [[nodiscard]] std::size_t hashed_slot(std::int64_t id) const {
    const std::size_t mask = rows_.size() - 1;
    std::size_t slot = scrambled(scrambled(id)) & mask;
    while (rows_[slot] != absent && ids_[rows_[slot]] != id) slot = (slot + 1) & mask;
    return slot;
  }

  std::vector<std::int64_t> ids_;
  std::vector<int> rows_;
  std::int64_t lowest_ = 0;
  bool is_direct_ = true;
  int first_repeat_ = absent;
};

}  // namespace sagitta::io
