#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>
#include <utility>

namespace sagitta {

/// An owning array of a result, which keeps its capacity when the result is filled again.
/// It moves but does not copy, so refilling one result never changes another.
template <class T, class Space>
class Buffer {
 public:
  using View = Kokkos::View<T*, typename Space::memory_space>;

  Buffer() = default;
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    storage_ = std::exchange(other.storage_, View());
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  /// Sets the size. The contents survive unless it passes the capacity.
  void resize(const char* label, std::int64_t size) {
    if (size > static_cast<std::int64_t>(storage_.size())) {
      const auto roomy = static_cast<std::int64_t>(storage_.size() + storage_.size() / 8);
      storage_ = View();
      size_ = 0;
      storage_ = View(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)),
                      size > roomy ? size : roomy);
    }
    size_ = size;
  }

  /// The elements. The View shares ownership, so it may outlive the buffer.
  [[nodiscard]] View view() const {
    return Kokkos::subview(storage_, std::pair<std::int64_t, std::int64_t>(0, size_));
  }
  [[nodiscard]] T* data() const { return storage_.data(); }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::int64_t capacity() const { return static_cast<std::int64_t>(storage_.size()); }

 private:
  View storage_;
  std::int64_t size_ = 0;
};

}  // namespace sagitta
