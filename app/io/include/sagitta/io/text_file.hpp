#pragma once

// What every reader is made of: a file's text, its lines, their words and their numbers.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <sagitta/error.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace sagitta::io {

/// The most text that one input may hold, after decompression.
inline constexpr std::size_t max_file_bytes = std::size_t{2} << 30;

/// A problem with a file. The message reads "PATH: PROBLEM" or "PATH:LINE: PROBLEM".
class FileError : public Error {
 public:
  FileError(const std::string& path, const std::string& problem);
  FileError(const std::string& path, std::int64_t line, const std::string& problem);
};

/// The whole text of a plain or gzipped file or pipe, without its byte-order mark. Throws a
/// FileError if it is unreadable, cut short, not text, or longer than `max_bytes`.
std::string read_text(const std::string& path, std::size_t max_bytes = max_file_bytes);

/// Walks the lines of a text, which may end in LF, CRLF or CR. It does not own the text.
class Lines {
 public:
  explicit Lines(std::string_view text);

  /// Moves to the next line, blank or not; false at the end.
  bool next();
  /// The current line, without its ending.
  [[nodiscard]] std::string_view text() const { return line_; }
  /// The current line's number, from 1.
  [[nodiscard]] std::int64_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::string_view line_;
  std::int64_t number_ = 0;
  std::size_t to_line_feed_;  // kept, so that a file of bare CRs is not searched again and again
  std::size_t before_return_ = 0;  // this much of rest_ is known to hold no CR
};

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// `text` without spaces and tabs at its ends.
constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Replaces `words` with the parts of `line` between runs of spaces and tabs.
void split_words(std::string_view line, std::vector<std::string_view>& words);

/// `text` with its ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// A user's text for a message: in quotes, shortened, and with control characters replaced.
std::string quote(std::string_view text);

namespace detail {
/// Out of line, an optional would be returned through memory, which stalls every field.
template <class T>
bool parse_into(std::string_view text, T& value);
}  // namespace detail

/// The number that is all of `text`, if it is finite and fits. T is float, double, int,
/// std::int64_t or std::uint64_t. A leading + is allowed, and so is ".0" after an integer.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (T value; detail::parse_into(text, value)) return value;
  return std::nullopt;
}

/// Why parse_number refused `text`, to follow a field's name: "is 'nan', which is not finite".
template <class T>
std::string number_problem(std::string_view text);

}  // namespace sagitta::io
