#pragma once

#include <cstddef>
#include <cstdint>
#include <sagitta/io/text_file.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace sagitta::io {

/// The header must lie within this many lines that are not blank.
inline constexpr int max_header_depth = 100;
inline constexpr std::size_t max_row_bytes = std::size_t{1} << 20;

/// Reads named columns of a table, row by row. The header is the first line that holds all the
/// names, in any letter case and order, between commas, semicolons, tabs, bars or spaces.
/// Every refusal is a FileError with the line.
///
///     TableReader table(path, {"x", "y"});
///     while (table.next()) points.push_back({table.get<float>(0), table.get<float>(1)});
class TableReader {
 public:
  /// `names` are in lower case.
  TableReader(const std::string& path, std::vector<std::string> names);
  /// The same for text that read_text has already given; `path` is for messages.
  TableReader(std::string path, std::string text, std::vector<std::string> names);
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;

  /// Also reads the column `name`, if the header has it. Returns its index for `get`, or -1.
  int add_optional(const std::string& name);

  /// Moves to the next row with content; false at the end.
  bool next();

  /// The current row's finite number in the column `names[column]`.
  template <class T>
  [[nodiscard]] T get(int column) const {
    const std::string_view field = fields_[positions_[column]];
    if (const auto value = parse_number<T>(field)) return *value;
    fail_in(column, number_problem<T>);
  }

  /// A guess at the number of rows, a little high, for reserving room.
  [[nodiscard]] std::size_t likely_rows() const;

  /// The line on which the current row starts.
  [[nodiscard]] std::int64_t line() const { return line_; }

  /// Throws a FileError for the current row.
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  [[noreturn]] void fail_in(int column, std::string (*problem)(std::string_view)) const;
  void find_header();
  std::size_t try_header(std::string_view line, char separator);
  [[nodiscard]] int position_of(const std::string& name) const;
  void refuse_rows_above_header();
  void split_row();
  bool split(std::string_view line, Lines& following);
  bool split_quoted(std::string_view line, Lines& following);

  std::string path_;
  std::string text_;
  std::vector<std::string> names_;
  Lines lines_;
  bool has_quotes_;
  std::int64_t line_ = 0;
  char separator_ = ',';  // a space stands for any run of spaces and tabs
  std::vector<std::string> header_;
  std::vector<int> positions_;  // of names_ in header_
  std::vector<std::string_view> fields_;
  std::vector<std::string> unquoted_;  // what fields_ points into, for a row with quotes
};

}  // namespace sagitta::io
