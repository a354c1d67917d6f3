#pragma once

// What the sorts move: keys as plain words, and values as any number of 32-bit words.

#include <cstdint>
#include <limits>
#include <sagitta/error.hpp>
#include <sagitta/workspace.hpp>

namespace sagitta::detail {

/// A strided array whose address takes one instruction, where a Span's takes four.
template <class T>
struct Column {
  char* bytes = nullptr;
  std::uint32_t stride = 0;

  static Column of(const void* data, std::int64_t stride_bytes) {
    if (stride_bytes < 0 || stride_bytes > std::numeric_limits<std::uint32_t>::max()) {
      throw Error("sort: neighbouring elements must ascend in memory by less than 4 GiB");
    }
    return {static_cast<char*>(const_cast<void*>(data)), static_cast<std::uint32_t>(stride_bytes)};
  }

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](std::uint32_t i) const {
    return *reinterpret_cast<T*>(bytes + std::uint64_t{i} * stride);
  }

  /// The column `count` elements to the right.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Column beside(int count) const {
    return {bytes + count * sizeof(T), stride};
  }
};

template <class Word>
struct Records {
  Column<Word> keys;
  Column<std::uint32_t> values;  // an input without them has each record's index as its value

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t value(std::uint32_t i, int word) const {
    return values.bytes ? values.beside(word)[i] : i;
  }
};

/// One stable sort, or one step of it, by bits [begin_bit, end_bit) of the keys' images.
template <class Order>
struct SortJob {
  using Word = typename Order::Word;
  Order order;
  Records<Word> from;
  Records<Word> to;  // the same arrays as `from`, or apart from them
  int size;
  int value_words;
  int begin_bit;
  int end_bit;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word sorted_bits() const {
    return ~Word{0} >> (8 * sizeof(Word) - (end_bit - begin_bit)) << begin_bit;
  }

  /// The sorted bits of a key, for a step of fewer than 32.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t digit_of(Word key) const {
    const std::uint32_t mask = (1U << (end_bit - begin_bit)) - 1;
    return static_cast<std::uint32_t>(order(key) >> begin_bit) & mask;
  }

  KOKKOS_FORCEINLINE_FUNCTION void move(std::uint32_t i, std::uint32_t place) const {
    to.keys[place] = from.keys[i];
    for (int word = 0; word < value_words; ++word) {
      to.values.beside(word)[place] = from.value(i, word);
    }
  }
};

/// Steps alternate between the job's output and one spare copy, so that the last ends in the
/// output.
template <class Order>
class SortSteps {
 public:
  using Word = typename Order::Word;

  template <class Space>
  SortSteps(Scratch<Space>& scratch, const SortJob<Order>& job, int steps)
      : step_(job), output_(job.to), left_(steps) {
    step_.to = job.from;
    if (steps == 1) return;
    const std::int64_t words = job.value_words;
    spare_.keys = Column<Word>::of(scratch.template take<Word>(job.size), sizeof(Word));
    spare_.values = Column<std::uint32_t>::of(
        scratch.template take<std::uint32_t>(job.size * words), words * 4);
  }

  SortJob<Order> next() {
    step_.from = step_.to;
    step_.to = --left_ % 2 == 0 ? output_ : spare_;
    return step_;
  }

 private:
  SortJob<Order> step_;
  Records<Word> output_;
  Records<Word> spare_;
  int left_;
};

}  // namespace sagitta::detail
