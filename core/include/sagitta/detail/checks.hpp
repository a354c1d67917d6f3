#pragma once

#include <cstdint>

namespace sagitta::detail {

/// A Span's name and place, for the checks below.
struct Extent {
  template <class Array>
  Extent(const char* array_name, const Array& span)
      : name(array_name),
        data(reinterpret_cast<const char*>(span.data())),
        size(span.size()),
        element_bytes(sizeof(*span.data())),
        stride_bytes(span.stride() * element_bytes) {}

  const char* name;
  const char* data;
  std::int64_t size;
  std::int64_t element_bytes;
  std::int64_t stride_bytes;
};

// Each throws an Error that names the call and the arrays.
void require_at_most(const char* call, const char* name, std::int64_t size, std::int64_t limit);
void require_same_size(const char* call, const Extent& a, const Extent& b);
void require_room(const char* call, const Extent& out, std::int64_t needed);

/// Arrays of different strides are checked only for a common start.
void require_apart(const char* call, const Extent& a, const Extent& b);
void require_same_or_apart(const char* call, const Extent& a, const Extent& b);

}  // namespace sagitta::detail
