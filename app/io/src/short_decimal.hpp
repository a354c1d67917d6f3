#pragma once

// The usual number of a table, such as -123.4567, read without a branch that depends on its digits.
// fast_float loops over them, and mispredicting those loops takes half the time of reading a file.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

namespace sagitta::io {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t in_each_byte(std::uint64_t byte) { return byte * 0x0101010101010101; }

template <class Word>
std::uint64_t load_word(const char* at) {
  Word word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}

/// The number whose eight digits are these bytes, the lowest byte first.
constexpr std::int64_t join_digits(std::uint64_t digits) {
  digits = (10 * digits + (digits >> 8)) & 0x00FF00FF00FF00FF;
  digits = (100 * digits + (digits >> 16)) & 0x0000FFFF0000FFFF;
  return static_cast<std::uint32_t>(10'000 * digits + (digits >> 32));
}

/// Rounds correctly. False for all but 1 to 7 digits, a point and 1 to 8 more, after any minus.
template <class Real>
bool parse_short_decimal(std::string_view text, Real& value) {
  static constexpr std::array<double, 9> tens{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
  if (text.size() < 5) return false;
  const bool is_negative = text[0] == '-';
  text.remove_prefix(is_negative);
  const std::size_t size = text.size();

  std::uint64_t head = 0;  // the first eight characters
  std::uint64_t tail = 0;  // the last eight
  if (size >= 8) {
    head = load_word<std::uint64_t>(text.data());
    tail = load_word<std::uint64_t>(&text[size - 8]);
  } else {
    head = load_word<std::uint32_t>(text.data()) | load_word<std::uint32_t>(&text[size - 4])
                                                       << 8 * (size - 4);
    tail = head << 8 * (8 - size);
  }
  // A digit has bit 4 set, and the point has not.
  const std::size_t point = std::countr_zero(~head & in_each_byte(0x10)) / 8;
  const std::size_t places = size - point - 1;
  if (point < 1 || point > 7 || places < 1 || places > 8 || text[point] != '.') return false;

  const std::uint64_t whole = (head ^ in_each_byte('0')) << 8 * (8 - point);
  const std::uint64_t fraction = (tail ^ in_each_byte('0')) & ~std::uint64_t{0} << 8 * (8 - places);
  const auto above_nine = [](std::uint64_t bytes) { return bytes | (bytes + in_each_byte(0x76)); };
  if (((above_nine(whole) | above_nine(fraction)) & in_each_byte(0x80)) != 0) return false;

  // With at most 15 digits, all is exact but the division.
  const double scale = tens[places];
  const double magnitude = (join_digits(whole) * scale + join_digits(fraction)) / scale;
  const auto bits = std::bit_cast<std::uint64_t>(magnitude) | std::uint64_t{is_negative} << 63;
  value = static_cast<Real>(std::bit_cast<double>(bits));
  // Rounding a second time can only go wrong from exactly halfway between two floats.
  constexpr std::uint64_t halfway = std::uint64_t{1} << 28;
  return std::is_same_v<Real, double> || bits % (2 * halfway) != halfway;
}

}  // namespace sagitta::io
