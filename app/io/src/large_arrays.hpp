#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace sagitta::io {

/// Reserves room in a string or vector and asks for huge pages there, since faulting small ones in
/// can take longer than parsing their contents.
template <class Array>
void reserve_large(Array& array, std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  array.reserve(count);
  char* const start = reinterpret_cast<char*>(array.data());
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(start) % huge_page;
  const std::size_t bytes = count * sizeof(array[0]);
  if (bytes < skipped + huge_page) return;
  madvise(start + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
}

template <class... Arrays>
void reserve_each(std::size_t count, Arrays&... arrays) {
  (reserve_large(arrays, count), ...);
}

}  // namespace sagitta::io
