#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <sagitta/io/table_reader.hpp>
#include <string>
#include <vector>

#include "id_index.hpp"
#include "large_arrays.hpp"

namespace sagitta::io {

/// The ids read so far, with their lines.
struct IdColumn {
  std::vector<std::int64_t> values;
  std::vector<std::int64_t> lines;

  explicit IdColumn(const TableReader& table) { reserve_each(table.likely_rows(), values, lines); }

  std::int64_t read(const TableReader& table, int column) {
    lines.push_back(table.line());
    return values.emplace_back(table.get<std::int64_t>(column));
  }
};

inline std::string repeat_problem(const std::string& column, std::int64_t id,
                                  std::int64_t first_line) {
  return column + " " + std::to_string(id) + " is repeated from line " + std::to_string(first_line);
}

/// Throws a FileError for the first line whose id an earlier line has.
inline void require_unique(const std::string& path, const std::string& column,
                           const std::vector<std::int64_t>& ids,
                           const std::vector<std::int64_t>& lines) {
  if (std::adjacent_find(ids.begin(), ids.end(), std::greater_equal<>()) == ids.end()) return;
  const IdIndex index(ids);
  const int repeat = index.first_repeat();
  if (repeat == IdIndex::absent) return;
  throw FileError(path, lines[repeat],
                  repeat_problem(column, ids[repeat], lines[index.row_of(ids[repeat])]));
}

}  // namespace sagitta::io
