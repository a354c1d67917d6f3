#include <fmt/format.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <sagitta/io/text_file.hpp>

#include "large_arrays.hpp"

namespace sagitta::io {
namespace {

constexpr unsigned chunk_bytes = 1U << 18;
constexpr std::size_t lookahead_bytes = 4096;

std::int64_t line_at_end(std::string_view text) {
  return 1 + std::count(text.begin(), text.end(), '\n');
}

[[noreturn]] void refuse_size(const std::string& path, std::size_t max_bytes) {
  throw FileError(path, fmt::format("is longer than the limit of {} bytes", max_bytes));
}

void check_stream(gzFile file, const std::string& path, std::string_view text) {
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_OK) return;
  if (status == Z_ERRNO) throw FileError(path, fmt::format("cannot read: {}", strerror(errno)));
  throw FileError(
      path, line_at_end(text),
      status == Z_BUF_ERROR ? "the gzip data is cut short" : "the gzip data is damaged");
}

}  // namespace

FileError::FileError(const std::string& path, const std::string& problem)
    : Error(path + ": " + problem) {}

FileError::FileError(const std::string& path, std::int64_t line, const std::string& problem)
    : FileError(path + ":" + std::to_string(line), problem) {}

std::string read_text(const std::string& path, std::size_t max_bytes) {
  struct stat status {};
  const bool is_regular = stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
  const std::size_t likely_size = is_regular ? status.st_size : 0;
  if (likely_size > max_bytes) refuse_size(path, max_bytes);

  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) throw FileError(path, fmt::format("cannot open: {}", strerror(errno)));
  gzbuffer(file.get(), chunk_bytes / 4);

  std::string text;
  std::size_t size = 0;
  std::vector<char> chunk(chunk_bytes);
  const auto next_piece = [&] {
    const int count = std::max(0, gzread(file.get(), chunk.data(), chunk_bytes));
    if ((size += count) > max_bytes) refuse_size(path, max_bytes);
    return std::string_view(chunk.data(), count);
  };
  try {
    reserve_large(text, likely_size);
    for (std::string_view piece; !(piece = next_piece()).empty();) {
      if (const std::size_t zero = piece.find('\0'); zero != std::string_view::npos) {
        throw FileError(path, line_at_end(text.append(piece.substr(0, zero))),
                        "holds a zero byte, so it is binary or UTF-16; save it as UTF-8 text");
      }
      text.append(piece);
    }
  } catch (const std::bad_alloc&) {
    // Counting the rest tells whether more memory would help.
    while (!next_piece().empty()) continue;
    throw FileError(path, fmt::format("there is not enough memory for its {} bytes", size));
  }
  check_stream(file.get(), path, text);

  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

Lines::Lines(std::string_view text) : rest_(text), to_line_feed_(text.find('\n')) {}

bool Lines::next() {
  if (rest_.empty()) return false;
  line_ = rest_.substr(0, to_line_feed_);
  if (before_return_ < line_.size()) {
    const std::string_view ahead = rest_.substr(0, line_.size() + lookahead_bytes);
    before_return_ = std::min(ahead.find('\r'), ahead.size());
    line_ = line_.substr(0, before_return_);
  }
  before_return_ -= std::min(before_return_, line_.size() + 2);
  ++number_;
  if (to_line_feed_ <= line_.size() + 1) {
    rest_.remove_prefix(to_line_feed_ + 1);
    to_line_feed_ = rest_.find('\n');
  } else {
    rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
    if (to_line_feed_ != std::string_view::npos) to_line_feed_ -= line_.size() + 1;
  }
  return true;
}

void split_words(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  const char* const end = line.data() + line.size();
  for (const char* at = line.data(); (at = std::find_if_not(at, end, is_blank)) != end;) {
    const char* const start = at;
    while (at != end && !is_blank(*at)) ++at;
    words.emplace_back(start, at - start);
  }
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, longest));
  std::replace_if(
      shown.begin(), shown.end(), [](char c) { return (c >= 0 && c < ' ') || c == '\x7F'; }, ' ');
  return "'" + shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace sagitta::io
