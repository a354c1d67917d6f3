#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <functional>
#include <sagitta/ambiguity_options.hpp>
#include <sagitta/buffer.hpp>
#include <sagitta/error.hpp>
#include <sagitta/span.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {

/// Track candidates in the caller's one-dimensional Views, of any layout. Candidate i holds
/// ids[offsets[i]] to ids[offsets[i + 1] - 1].
template <class Offsets, class Ids, class Quality>
struct Candidates {
  Offsets offsets;  ///< Integers of 32 or 64 bits, one more than there are candidates.
  Ids ids;          ///< Integers of 32 or 64 bits, of any value.
  Quality quality;  ///< Finite floats: p-values, or χ²/ndf under TieRule::acts.
};

template <class Offsets, class Ids, class Quality>
Candidates(Offsets, Ids, Quality) -> Candidates<Offsets, Ids, Quality>;

/// The candidates that were kept, in their input order. It owns its memory, which lies in that of
/// `Space`.
template <class Id, class Space>
struct Survivors {
  Buffer<int, Space> indices;  ///< Where each stood in the input.
  Buffer<int, Space> offsets;
  Buffer<Id, Space> ids;
  Buffer<float, Space> quality;

  [[nodiscard]] std::int64_t size() const { return indices.size(); }
};

namespace detail::ambiguity {

/// Integers of 32 or 64 bits, read without their sign, so that one kernel serves every type.
template <class Space>
class Integers {
 public:
  template <class T>
  explicit Integers(Span<const T, Space> span)
      : data_(span.data()), size_(span.size()), stride_(span.stride()), wide_(sizeof(T) == 8) {
    static_assert(std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                  "Offsets and measurement ids are integers of 32 or 64 bits");
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t operator[](std::int64_t i) const {
    return wide_ ? static_cast<const std::uint64_t*>(data_)[i * stride_]
                 : static_cast<const std::uint32_t*>(data_)[i * stride_];
  }
  [[nodiscard]] const void* data() const { return data_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return size_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool wide() const { return wide_; }

 private:
  const void* data_;
  std::int64_t size_;
  std::int64_t stride_;
  bool wide_;
};

template <class Space>
struct Input {
  Integers<Space> offsets;
  Integers<Space> ids;
  Span<const float, Space> quality;
};

/// Room for every candidate to survive. The ids are as wide as the input's.
struct Output {
  int* indices;
  int* offsets;
  void* ids;
  float* quality;
};

struct Sizes {
  int candidates;
  int ids;
};

void check_sizes(std::int64_t offsets, std::int64_t ids, std::int64_t quality);

template <class Space>
Sizes resolve(const Space& exec, Workspace<Space>& work, const Input<Space>& input,
              const AmbiguityOptions& options, const Output& output);

/// Whether `array` starts among the elements of `buffer`.
template <class T, class Space, class Array>
bool holds(const Buffer<T, Space>& buffer, const Array& array) {
  const std::less<const void*> before;
  return array.size() > 0 && !before(array.data(), buffer.data()) &&
         before(array.data(), buffer.data() + buffer.size());
}

template <class Id, class Space>
void resize(Survivors<Id, Space>& survivors, std::int64_t candidates, std::int64_t ids) {
  survivors.indices.resize("sagitta::ambiguity::indices", candidates);
  survivors.offsets.resize("sagitta::ambiguity::offsets", candidates + 1);
  survivors.ids.resize("sagitta::ambiguity::ids", ids);
  survivors.quality.resize("sagitta::ambiguity::quality", candidates);
}

}  // namespace detail::ambiguity

/// Removes the candidate that shares the largest fraction of its measurements, again and again,
/// until `options` say stop, and puts the rest in `survivors`, reusing its capacity. The result is
/// exactly that of removing one at a time, and is complete on return.
///
/// A bad element throws an ElementError for the field "offsets" or "quality" and leaves
/// `survivors` empty. Scratch memory is at most 64 bytes an id and 64 a candidate.
template <class Space, class Offsets, class Ids, class Quality>
void resolve_ambiguities(const Space& exec, Workspace<Space>& work,
                         const Candidates<Offsets, Ids, Quality>& candidates,
                         const AmbiguityOptions& options,
                         Survivors<typename Ids::non_const_value_type, Space>& survivors) {
  namespace impl = detail::ambiguity;
  static_assert(std::is_same_v<typename Quality::non_const_value_type, float>,
                "A candidate's quality is a float");
  const impl::Input<Space> input{
      impl::Integers<Space>(Span<typename Offsets::const_value_type, Space>(candidates.offsets)),
      impl::Integers<Space>(Span<typename Ids::const_value_type, Space>(candidates.ids)),
      candidates.quality};
  check(options);
  impl::check_sizes(input.offsets.size(), input.ids.size(), input.quality.size());
  if (impl::holds(survivors.offsets, input.offsets) || impl::holds(survivors.ids, input.ids) ||
      impl::holds(survivors.quality, input.quality)) {
    throw Error("survivors holds the candidates of this call: fill another Survivors");
  }

  try {
    impl::resize(survivors, input.quality.size(), input.ids.size());
    const impl::Sizes kept = impl::resolve(exec, work, input, options,
                                           {survivors.indices.data(), survivors.offsets.data(),
                                            survivors.ids.data(), survivors.quality.data()});
    impl::resize(survivors, kept.candidates, kept.ids);
  } catch (...) {
    survivors = {};
    throw;
  }
}

template <class Space, class Offsets, class Ids, class Quality>
[[nodiscard]] Survivors<typename Ids::non_const_value_type, Space> resolve_ambiguities(
    const Space& exec, Workspace<Space>& work, const Candidates<Offsets, Ids, Quality>& candidates,
    const AmbiguityOptions& options = {}) {
  Survivors<typename Ids::non_const_value_type, Space> survivors;
  resolve_ambiguities(exec, work, candidates, options, survivors);
  return survivors;
}

}  // namespace sagitta
