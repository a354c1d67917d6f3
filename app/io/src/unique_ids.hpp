#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <sagitta/io/table_reader.hpp>
#include <string>
#include <utility>
#include <vector>

namespace sagitta::io {

/// The ids read so far, with their lines.
struct IdColumn {
  std::vector<std::int64_t> values;
  std::vector<std::int64_t> lines;

  std::int64_t read(const TableReader& table, int column) {
    lines.push_back(table.line());
    return values.emplace_back(table.get<std::int64_t>(column));
  }
};

/// Throws a FileError for the first line whose id an earlier line has.
inline void require_unique(const std::string& path, const std::string& column,
                           const std::vector<std::int64_t>& ids,
                           const std::vector<std::int64_t>& lines) {
  if (std::adjacent_find(ids.begin(), ids.end(), std::greater_equal<>()) == ids.end()) return;
  std::vector<std::pair<std::int64_t, std::int64_t>> sorted(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) sorted[i] = {ids[i], lines[i]};
  std::sort(sorted.begin(), sorted.end());
  std::size_t repeat = 0;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i].first != sorted[i - 1].first) continue;
    if (repeat == 0 || sorted[i].second < sorted[repeat].second) repeat = i;
  }
  if (repeat == 0) return;
  throw FileError(path, sorted[repeat].second,
                  column + " " + std::to_string(sorted[repeat].first) + " is repeated from line " +
                      std::to_string(sorted[repeat - 1].second));
}

}  // namespace sagitta::io
