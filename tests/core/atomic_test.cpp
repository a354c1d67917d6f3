#include <cmath>
#include <sagitta/atomic.hpp>

#include "core/arrays.hpp"
#include "support/backends.hpp"

namespace sagitta {
namespace {

using test::same_bits;

SAGITTA_BACKEND_SUITE(AtomicTest);

enum class Update { exchange, add, min, max };

template <class Space, class T>
KOKKOS_FUNCTION T apply(Update update, T* target, T value) {
  if (update == Update::exchange) return atomic_exchange<Space>(target, value);
  if (update == Update::add) return atomic_add<Space>(target, value);
  if (update == Update::min) return atomic_min<Space>(target, value);
  return atomic_max<Space>(target, value);
}

/// Updates one cell with every value, and replaces each value by what the update returned. All
/// threads share the cell in global memory, or one team shares a copy of it in its scratch.
template <class Space, class T>
struct Contend {
  using Policy = Kokkos::TeamPolicy<Space>;
  Update update;
  T* cell;
  T* values;
  int size;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    values[i] = apply<Space>(update, cell, values[i]);
  }

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    T* shared = static_cast<T*>(team.team_shmem().get_shmem_aligned(sizeof(T), sizeof(T)));
    if (team.team_rank() == 0) *shared = *cell;
    team.team_barrier();
    for (int i = team.team_rank(); i < size; i += team.team_size()) {
      values[i] = apply<Space>(update, shared, values[i]);
    }
    team.team_barrier();
    if (team.team_rank() == 0) *cell = *shared;
  }
};

template <class T>
struct Outcome {
  T last;
  std::vector<T> olds;
};

template <class Space, class T>
Outcome<T> contend(const Space& exec, bool in_scratch, Update update, T start,
                   const std::vector<T>& values) {
  const auto cell = to_device(exec, std::vector{start});
  const auto array = to_device(exec, values);
  const Contend<Space, T> kernel{update, cell.data(), array.data(), array.extent_int(0)};
  if (in_scratch) {
    const int threads = std::min(exec.concurrency(), runs_on_host<Space> ? 8 : 256);
    Kokkos::TeamPolicy<Space> policy(exec, 1, threads);
    Kokkos::parallel_for("test", policy.set_scratch_size(0, Kokkos::PerTeam(16)), kernel);
  } else {
    detail::for_each_index("test", exec, kernel.size, kernel);
  }
  return {to_host(exec, cell)[0], to_host(exec, array)};
}

template <class T>
std::vector<T> sorted(std::vector<T> values) {
  std::sort(values.begin(), values.end());
  return values;
}

template <class T>
T state_after(Update update, T old, T value) {
  if (update == Update::exchange) return value;
  if (update == Update::add) return old + value;
  return update == Update::min ? std::min(old, value) : std::max(old, value);
}

/// Updates took turns if the states they left, with the start, are the states they saw, with the
/// last.
template <class T, class Space>
void expect_turns(const Space& exec, bool in_scratch) {
  constexpr int size = 20'000;
  for (const Update update : {Update::exchange, Update::add, Update::min, Update::max}) {
    SCOPED_TRACE(static_cast<int>(update));
    std::vector<T> values(size);
    for (int i = 0; i < size; ++i) {  // they drift through zero, so that extremes keep changing
      const int drift = (i - size / 2) * (update == Update::min ? -1 : 1);
      values[i] = static_cast<T>(draw(4, i) % 9 + 1);
      if (update != Update::add) values[i] += static_cast<T>(drift);
    }
    const T start = values[0];
    auto [last, seen] = contend(exec, in_scratch, update, start, values);
    std::vector<T> left{start};
    for (int i = 0; i < size; ++i) left.push_back(state_after(update, seen[i], values[i]));
    seen.push_back(last);
    EXPECT_TRUE(same_bits(sorted(seen), sorted(left)));
  }
}

TYPED_TEST(AtomicTest, ContendedUpdatesTakeTurnsAndReturnTheOldValue) {
  for (const bool in_scratch : {false, true}) {
    expect_turns<int>(this->exec, in_scratch);
    expect_turns<unsigned>(this->exec, in_scratch);
    expect_turns<std::int64_t>(this->exec, in_scratch);
    expect_turns<float>(this->exec, in_scratch);
    expect_turns<double>(this->exec, in_scratch);
  }
}

TYPED_TEST(AtomicTest, ExtremesIgnoreNanAndTellTheZerosApart) {
  for (const bool in_scratch : {false, true}) {
    const std::vector values{NAN, 0.0F, -0.0F, -NAN, 0.0F};
    const float least = contend(this->exec, in_scratch, Update::min, 1.0F, values).last;
    const float greatest = contend(this->exec, in_scratch, Update::max, -1.0F, values).last;
    EXPECT_TRUE(same_bits<float>({least, greatest}, {-0.0F, 0.0F}));
  }
}

template <class Space>
struct Claim {
  int* cells;  // the owner, how many won, and a mask
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (atomic_compare_exchange<Space>(cells, -1, static_cast<int>(i)) == -1) {
      atomic_add<Space>(cells + 1, 1);
    }
    atomic_or<Space>(cells + 2, 1 << i % 20);
  }
};

TYPED_TEST(AtomicTest, OneThreadWinsAClaimAndNoBitIsLost) {
  const auto cells = to_device(this->exec, std::vector{-1, 0, 0});
  detail::for_each_index("test", this->exec, 10'000, Claim<TypeParam>{cells.data()});
  const std::vector<int> got = to_host(this->exec, cells);
  EXPECT_GE(got[0], 0);
  EXPECT_EQ(got[1], 1);
  EXPECT_EQ(got[2], (1 << 20) - 1);
}

}  // namespace
}  // namespace sagitta
