#pragma once

#include <cstddef>
#include <sagitta/detail/huge_pages.hpp>

namespace sagitta::io {

/// Reserves room in a string or vector and asks for huge pages there, since faulting small ones in
/// can take longer than parsing their contents.
template <class Array>
void reserve_large(Array& array, std::size_t count) {
  array.reserve(count);
  sagitta::detail::ask_for_huge_pages(array.data(), count * sizeof(array[0]));
}

template <class... Arrays>
void reserve_each(std::size_t count, Arrays&... arrays) {
  (reserve_large(arrays, count), ...);
}

}  // namespace sagitta::io
