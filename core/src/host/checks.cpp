#include <sagitta/detail/checks.hpp>
#include <sagitta/error.hpp>
#include <string>

namespace sagitta::detail {
namespace {

std::string sized(const char* call, const char* name, std::int64_t size) {
  return std::string(call) + ": " + name + " has " + std::to_string(size) + " elements";
}

std::intptr_t address(const Extent& array) { return reinterpret_cast<std::intptr_t>(array.data); }

/// Whether `later`, which does not start before `first`, shares a byte with it.
bool overlap(const Extent& first, const Extent& later) {
  if (first.size == 0 || later.size == 0) return false;
  const std::int64_t gap = address(later) - address(first);
  if (gap >= (first.size - 1) * first.stride_bytes + first.element_bytes) return false;
  if (gap == 0 || first.stride_bytes <= first.element_bytes) return true;
  if (first.stride_bytes != later.stride_bytes) return false;
  const std::int64_t phase = gap % first.stride_bytes;  // columns of one matrix interleave
  return phase < first.element_bytes || phase + later.element_bytes > first.stride_bytes;
}

}  // namespace

void require_at_most(const char* call, const char* name, std::int64_t size, std::int64_t limit) {
  if (size >= 0 && size <= limit) return;
  throw Error(sized(call, name, size) + "; the call takes 0 to " + std::to_string(limit));
}

void require_same_size(const char* call, const Extent& a, const Extent& b) {
  if (a.size == b.size) return;
  throw Error(sized(call, a.name, a.size) + " but " + b.name + " has " + std::to_string(b.size));
}

void require_room(const char* call, const Extent& out, std::int64_t needed) {
  if (out.size >= needed) return;
  throw Error(sized(call, out.name, out.size) + " but needs at least " + std::to_string(needed));
}

void require_apart(const char* call, const Extent& a, const Extent& b) {
  if (address(a) <= address(b) ? overlap(a, b) : overlap(b, a)) {
    throw Error(std::string(call) + ": " + a.name + " and " + b.name + " overlap");
  }
}

void require_same_or_apart(const char* call, const Extent& a, const Extent& b) {
  const bool same =
      a.data == b.data && a.stride_bytes == b.stride_bytes && a.element_bytes == b.element_bytes;
  if (!same) require_apart(call, a, b);
}

}  // namespace sagitta::detail
