#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <sagitta/io/table_reader.hpp>
#include <utility>

namespace sagitta::io {
namespace {

constexpr std::string_view separators = ",;\t| ";

/// "Hit ID" and "hit-id" both name hit_id.
std::string column_name(std::string_view field) {
  std::string name = lower_case(trim(field));
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

bool all_empty(const std::vector<std::string_view>& fields, std::size_t from) {
  return std::all_of(fields.begin() + static_cast<std::ptrdiff_t>(from), fields.end(),
                     [](std::string_view field) { return field.empty(); });
}

/// What libcsv's callbacks fill.
struct QuotedRow {
  std::vector<std::string>& fields;
  bool ended = false;

  static void add_field(void* text, std::size_t size, void* row) {
    static_cast<QuotedRow*>(row)->fields.emplace_back(static_cast<const char*>(text), size);
  }
  static void end(int /*terminator*/, void* row) { static_cast<QuotedRow*>(row)->ended = true; }
};

}  // namespace

TableReader::TableReader(const std::string& path, std::vector<std::string> names)
    : TableReader(path, read_text(path), std::move(names)) {}

TableReader::TableReader(std::string path, std::string text, std::vector<std::string> names)
    : path_(std::move(path)),
      text_(std::move(text)),
      names_(std::move(names)),
      lines_(text_),
      has_quotes_(text_.find('"') != std::string::npos) {
  find_header();
  for (const std::string& name : names_) positions_.push_back(position_of(name));
  refuse_rows_above_header();
}

int TableReader::add_optional(const std::string& name) {
  const int position = position_of(name);
  if (position < 0) return -1;
  names_.push_back(name);
  positions_.push_back(position);
  return static_cast<int>(names_.size()) - 1;
}

bool TableReader::next() {
  while (lines_.next()) {
    line_ = lines_.number();
    split_row();
    const std::size_t width = header_.size();
    if (fields_.size() == width && !fields_.back().empty()) return true;
    if (all_empty(fields_, 0)) continue;
    if (fields_.size() >= width && all_empty(fields_, width)) return true;
    // A line of the table's width is a row even if it starts with #, as a spreadsheet's #N/A does.
    if (fields_[0].starts_with('#')) continue;
    fail(fmt::format("the row has {} field{} but the header has {}{}", fields_.size(),
                     fields_.size() == 1 ? "" : "s", width,
                     fields_.size() < width ? "; is it cut short?" : ""));
  }
  return false;
}

void TableReader::fail(const std::string& problem) const { throw FileError(path_, line_, problem); }

void TableReader::fail_in(int column, std::string (*problem)(std::string_view)) const {
  fail(names_[column] + " " + problem(fields_[positions_[column]]));
}

std::size_t TableReader::likely_rows() const {
  const std::string_view middle = std::string_view(text_).substr(text_.size() / 2, 1 << 14);
  const auto lines = static_cast<std::size_t>(std::count(middle.begin(), middle.end(), '\n'));
  const std::size_t estimate = lines * text_.size() / (middle.size() + 1);
  return std::min(estimate + estimate / 8, text_.size() / (2 * header_.size()));
}

void TableReader::find_header() {
  std::size_t most_names = 0;
  std::vector<std::string> nearest;
  for (int depth = 0; depth < max_header_depth && lines_.next();) {
    const std::string_view line = trim(lines_.text()).empty() ? "" : lines_.text();
    if (line.empty()) continue;
    if (++depth == 1) line_ = lines_.number();
    for (const char separator : separators) {
      const std::size_t found = try_header(line, separator);
      if (found <= most_names) continue;
      most_names = found;
      nearest = header_;
      line_ = lines_.number();
      if (found == names_.size()) return;
    }
  }
  const std::string needed = fmt::format("{}", fmt::join(names_, ", "));
  if (line_ == 0) throw FileError(path_, 1, "the file is empty; it needs a header with " + needed);
  if (most_names == 0) fail("found no header row with the columns " + needed);
  std::erase_if(names_, [&](const std::string& name) {
    return std::find(nearest.begin(), nearest.end(), name) != nearest.end();
  });
  fail(fmt::format("the header has no column {}; it needs {}", fmt::join(names_, " or "), needed));
}

/// Takes `line` as the header and counts the wanted names in it.
std::size_t TableReader::try_header(std::string_view line, char separator) {
  separator_ = separator;
  header_.clear();
  // numpy.savetxt writes its header as a comment.
  if (line.starts_with("# ")) line.remove_prefix(2);
  Lines none("");
  if (line.size() > max_row_bytes || !split(line, none)) return 0;
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  for (const std::string_view field : fields_) header_.push_back(column_name(field));
  if (!header_.empty() && header_[0].starts_with('#')) header_[0].erase(0, 1);
  return std::count_if(names_.begin(), names_.end(), [&](const std::string& name) {
    return std::find(header_.begin(), header_.end(), name) != header_.end();
  });
}

int TableReader::position_of(const std::string& name) const {
  if (std::count(header_.begin(), header_.end(), name) > 1) {
    fail(fmt::format("the header has the column {} more than once", name));
  }
  const auto found = std::find(header_.begin(), header_.end(), name);
  return found == header_.end() ? -1 : static_cast<int>(found - header_.begin());
}

/// Sorting a sheet can move its header down, and the rows above must not pass for a title.
void TableReader::refuse_rows_above_header() {
  for (Lines above(text_), none(""); above.next() && above.number() < line_;) {
    if (above.text().size() > max_row_bytes || !split(above.text(), none)) continue;
    const bool is_row = fields_.size() >= header_.size() &&
                        std::all_of(positions_.begin(), positions_.end(), [&](int position) {
                          return parse_number<double>(fields_[position]).has_value();
                        });
    if (is_row) {
      throw FileError(path_, above.number(),
                      fmt::format("a row of data stands above the header on line {}", line_));
    }
  }
}

inline void TableReader::split_row() {
  if (lines_.text().size() > max_row_bytes) {
    fail(fmt::format("the row is longer than the limit of {} bytes", max_row_bytes));
  }
  if (!split(lines_.text(), lines_)) fail("a quote is misplaced or never closed");
}

/// Rows without quotes are cut in place, since libcsv copies every byte. False for broken quotes.
inline bool TableReader::split(std::string_view line, Lines& following) {
  if (has_quotes_ && line.find('"') != std::string_view::npos) return split_quoted(line, following);
  if (separator_ == ' ') {
    split_words(line, fields_);
    return true;
  }
  fields_.clear();
  for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
    end = line.find(separator_);
    const std::string_view field = trim(line.substr(0, end));
    fields_.emplace_back(field.data(), field.size());
  }
  return true;
}

/// A quoted field may go on over the `following` lines.
bool TableReader::split_quoted(std::string_view line, Lines& following) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator_);
  // The separator must not also count as padding.
  if (separator_ == '\t')
    csv_set_space_func(&parser, [](unsigned char c) -> int { return c == ' '; });
  if (separator_ == ' ') csv_set_space_func(&parser, [](unsigned char) { return 0; });

  unquoted_.clear();
  QuotedRow row{unquoted_};
  const auto feed = [&](std::string_view text) {
    return csv_parse(&parser, text.data(), text.size(), QuotedRow::add_field, QuotedRow::end,
                     &row) == text.size();
  };
  for (std::size_t bytes = 0;; line = following.text()) {
    bytes += line.size() + 1;
    if (!feed(line) || !feed("\n")) return false;
    if (row.ended) break;
    if (bytes > max_row_bytes || !following.next()) return false;
  }
  if (separator_ == ' ') std::erase(unquoted_, "");
  fields_.clear();
  for (const std::string& field : unquoted_) fields_.push_back(trim(field));
  return true;
}

}  // namespace sagitta::io
