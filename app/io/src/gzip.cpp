#include "gzip.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <memory>
#include <new>

#include "large_arrays.hpp"

namespace sagitta::io {
namespace {

constexpr int fastest_level = 1;
constexpr std::size_t small_member_bytes = std::size_t{1} << 20;
/// A damaged file may state any size, and must not claim gigabytes by it.
constexpr std::size_t best_believed_ratio = 32;

/// A member ends with the size of its contents.
std::size_t size_stated_at_end(std::string_view packed) {
  std::size_t size = 0;
  for (std::size_t back = 1; back <= std::min<std::size_t>(4, packed.size()); ++back) {
    size = size << 8 | static_cast<unsigned char>(packed[packed.size() - back]);
  }
  return size;
}

}  // namespace

std::string gzip_member(std::string_view text) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> packer(
      libdeflate_alloc_compressor(fastest_level), libdeflate_free_compressor);
  if (!packer) throw std::bad_alloc();
  std::string packed(libdeflate_gzip_compress_bound(packer.get(), text.size()), '\0');
  packed.resize(libdeflate_gzip_compress(packer.get(), text.data(), text.size(), packed.data(),
                                         packed.size()));
  return packed;
}

std::optional<std::string> gunzip_at_once(std::string_view packed, std::size_t max_bytes) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> unpacker(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  const std::size_t room = std::max(size_stated_at_end(packed), small_member_bytes);
  const std::size_t believed = std::max(best_believed_ratio * packed.size(), small_member_bytes);
  if (!unpacker || room > std::min(believed, max_bytes)) return std::nullopt;

  std::string text;
  reserve_large(text, std::max(room, 3 * packed.size()));
  std::size_t size = 0;
  while (!packed.empty()) {
    text.resize(size + room);
    std::size_t taken = 0;
    std::size_t made = 0;
    if (libdeflate_gzip_decompress_ex(unpacker.get(), packed.data(), packed.size(), &text[size],
                                      room, &taken, &made) != LIBDEFLATE_SUCCESS ||
        (size += made) > std::min(believed, max_bytes)) {
      return std::nullopt;
    }
    packed.remove_prefix(taken);
  }
  text.resize(size);
  return text;
}

}  // namespace sagitta::io
