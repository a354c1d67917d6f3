// What a call takes, gives, refuses and costs in memory.

#include <gmock/gmock.h>

#include <future>
#include <limits>
#include <sagitta/reference/ambiguity.hpp>

#include "ambiguity/support.hpp"
#include "ambiguity/workloads.hpp"
#include "support/backends.hpp"
#include "support/tool_probe.hpp"

namespace sagitta::test {
namespace {

using io::CandidateList;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using workloads::random_candidates;

SAGITTA_BACKEND_SUITE(AmbiguityCall);

template <class Id, class Space>
void expect_survivors(const Space& exec, const Survivors<Id, Space>& survivors,
                      const CandidateList& list, const AmbiguityOptions& options = {}) {
  const std::vector<int> kept =
      reference::resolve_ambiguities(list.offsets, list.ids, list.quality, options);
  CandidateList expected;
  for (const int c : kept) workloads::append(expected, list, c);
  EXPECT_EQ(to_host(exec, survivors.indices), kept);
  EXPECT_EQ(to_host(exec, survivors.offsets), expected.offsets);
  EXPECT_EQ(to_host(exec, survivors.ids),
            std::vector<Id>(expected.ids.begin(), expected.ids.end()));
  EXPECT_EQ(to_host(exec, survivors.quality), expected.quality);
}

template <class Space>
std::string refusal(OnBackend<Space>& on, const CandidateList& list,
                    const AmbiguityOptions& options = {}) {
  try {
    std::ignore = resolve_ambiguities(on.exec, on.work, candidates_on(on.exec, list), options);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TYPED_TEST(AmbiguityCall, RefillsOneResultWithWholeSurvivors) {
  Survivors<int, TypeParam> survivors;
  for (const CandidateList& list :
       {random_candidates({3000, 0, 9, 9000}), workloads::giant(3000), CandidateList(),
        random_candidates({1, 3, 3, 2}), workloads::hub(9000), workloads::chain(4000)}) {
    for (const AmbiguityOptions& options :
         {AmbiguityOptions{.min_measurements = 0}, {.max_shared = 2}}) {
      resolve_ambiguities(this->exec, this->work, candidates_on<int>(this->exec, list), options,
                          survivors);
      expect_survivors(this->exec, survivors, list, options);
    }
  }
}

TYPED_TEST(AmbiguityCall, AllocatesNothingOnceWarmAndFencesOnlyItsInstance) {
  const auto candidates = candidates_on(this->exec, random_candidates({3000, 3, 9, 9000}));
  Survivors<std::uint64_t, TypeParam> survivors;
  for (const AmbiguityOptions& options :
       {AmbiguityOptions{}, {.max_shared = 2, .max_iterations = 9, .ties = TieRule::acts}}) {
    const auto call = [&] {
      resolve_ambiguities(this->exec, this->work, candidates, options, survivors);
    };
    call();
    EXPECT_TRUE(stays_local(watch(call)));
  }
}

TYPED_TEST(AmbiguityCall, AGpuLeavesOnlyALongChainToTheHostAndKeepsTheRoomForIt) {
  const auto hands_over = [this](const CandidateList& list) {
    const auto candidates = candidates_on(this->exec, list);
    auto survivors = resolve_ambiguities(this->exec, this->work, candidates);
    const ToolEvents seen =
        watch([&] { resolve_ambiguities(this->exec, this->work, candidates, {}, survivors); });
    EXPECT_TRUE(stays_local(seen));
    return std::ranges::count(seen.instance_fences, "sagitta::ambiguity::hand_over") > 0;
  };
  EXPECT_EQ(hands_over(workloads::chain(30'000)), !runs_on_host<TypeParam>);
  EXPECT_FALSE(hands_over(random_candidates(workloads::standard.shape)));
}

template <class Space>
Space own_instance() {
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (!runs_on_host<Space>) return Kokkos::Experimental::partition_space(Space(), 1)[0];
#endif
  return Space();
}

// Each call has enough teams to fill a GPU, so they cannot all run at once.
TYPED_TEST(AmbiguityCall, SharesTheDeviceWithOtherHostThreads) {
  const workloads::KnownShape& known = workloads::standard;
  const auto candidates = candidates_on(this->exec, random_candidates(known.shape));
  this->exec.fence();
  std::vector<Survivors<std::uint64_t, TypeParam>> results(runs_on_host<TypeParam> ? 8 : 80);
  constexpr std::size_t threads = 4;
  std::vector<std::future<void>> running;
  for (std::size_t thread = 0; thread < threads; ++thread) {
    running.push_back(std::async(std::launch::async, [&, thread, own = own_instance<TypeParam>()] {
      Workspace own_work(own);
      for (std::size_t i = thread; i < results.size(); i += threads) {
        for (int again = 0; again < 3; ++again)
          resolve_ambiguities(own, own_work, candidates, {}, results[i]);
      }
    }));
  }
  for (std::future<void>& one : running) one.get();
  for (const auto& result : results) {
    EXPECT_THAT(count_and_sum(to_host(this->exec, result.indices)),
                testing::Pair(known.kept, known.index_sum));
  }
}

TYPED_TEST(AmbiguityCall, TakesNoCandidatesWithoutEvenAnOffset) {
  const auto survivors =
      resolve_ambiguities(this->exec, this->work, candidates_on(this->exec, {{}, {}, {}}),
                          {.max_shared = 2, .max_iterations = 1, .ties = TieRule::acts});
  EXPECT_THAT(to_host(this->exec, survivors.indices), IsEmpty());
  EXPECT_THAT(to_host(this->exec, survivors.offsets), ElementsAre(0));
}

TYPED_TEST(AmbiguityCall, TellsIdsApartByAllTheirBits) {
  CandidateList list = random_candidates({500, 3, 40, 6000});
  for (std::uint64_t& id : list.ids) id = ~(id / 2 << 52 | id % 2);
  list.ids.front() = list.ids.back() = std::numeric_limits<std::uint64_t>::max();
  expect_survivors(this->exec,
                   resolve_ambiguities(this->exec, this->work, candidates_on(this->exec, list)),
                   list);
}

TYPED_TEST(AmbiguityCall, TakesStridedViewsAndOffsetsThatStartLater) {
  using Memory = typename TypeParam::memory_space;
  const auto every_other = [this]<class T>(const std::vector<T>& values, auto& owner) {
    std::vector<T> spread;
    for (const T value : values) spread.insert(spread.end(), {value, T{77}});
    owner = to_device(this->exec, spread);
    return Kokkos::View<const T*, Kokkos::LayoutStride, Memory>(
        owner.data(), Kokkos::LayoutStride(values.size(), 2));
  };
  const CandidateList list = random_candidates({200, 2, 6, 900});
  std::vector<std::size_t> offsets;
  for (const int offset : list.offsets) offsets.push_back(offset + 1);
  std::vector<int> ids{5};
  ids.insert(ids.end(), list.ids.begin(), list.ids.end());
  ids.push_back(6);

  Kokkos::View<std::size_t*, Memory> offset_owner;
  Kokkos::View<int*, Memory> id_owner;
  Kokkos::View<float*, Memory> quality_owner;
  const Candidates candidates{every_other(offsets, offset_owner), every_other(ids, id_owner),
                              every_other(list.quality, quality_owner)};
  expect_survivors(this->exec, resolve_ambiguities(this->exec, this->work, candidates), list);
}

TYPED_TEST(AmbiguityCall, TakesItsOwnResultButDoesNotOverwriteIt) {
  const CandidateList list = random_candidates({300, 3, 6, 900});
  auto loose = resolve_ambiguities(this->exec, this->work, candidates_on(this->exec, list),
                                   {.max_shared = 2});
  const Candidates again{loose.offsets.view(), loose.ids.view(), loose.quality.view()};
  const auto strict = resolve_ambiguities(this->exec, this->work, again);
  EXPECT_EQ(strict.size(),
            std::ssize(reference::resolve_ambiguities(list.offsets, list.ids, list.quality)));
  EXPECT_THROW(resolve_ambiguities(this->exec, this->work, again, {}, loose), Error);
  const Candidates its_ids_alone{to_device(this->exec, std::vector{0, 3}),
                                 Kokkos::subview(loose.ids.view(), std::pair(2, 5)),
                                 to_device(this->exec, std::vector{0.5F})};
  EXPECT_THROW(resolve_ambiguities(this->exec, this->work, its_ids_alone, {}, loose), Error);
  expect_survivors(this->exec, loose, list, {.max_shared = 2});
}

TYPED_TEST(AmbiguityCall, NamesTheFirstBadElement) {
  const CandidateList good = workloads::chain(5000);
  for (const AmbiguityOptions& options :
       {AmbiguityOptions{}, {.max_shared = 2, .max_iterations = 9, .ties = TieRule::acts}}) {
    for (const float bad :
         {std::numeric_limits<float>::quiet_NaN(), -std::numeric_limits<float>::infinity()}) {
      CandidateList list = good;
      list.quality[4000] = list.quality[1234] = bad;
      EXPECT_THAT(refusal(*this, list, options), HasSubstr("quality[1234] is not a finite"));
    }
    CandidateList list = good;
    list.offsets[5000] = 15'001;
    EXPECT_THAT(refusal(*this, list, options),
                HasSubstr("offsets[5000] lies outside the 15000 ids"));
    for (int i = 700; i < 5000; ++i) list.offsets[i] = i % 2 * 15'000;
    EXPECT_THAT(refusal(*this, list, options),
                HasSubstr("offsets[700] is less than the one before"));
    list.offsets[0] = -1;
    EXPECT_THAT(refusal(*this, list, options), HasSubstr("offsets[0] lies outside"));
    list.offsets.pop_back();
    EXPECT_THAT(refusal(*this, list, options),
                HasSubstr("offsets has 5000 elements but needs 5001"));
  }
  EXPECT_EQ(refusal(*this, good), "accepted");
}

TYPED_TEST(AmbiguityCall, NamesAnImpossibleOption) {
  EXPECT_THAT(refusal(*this, {}, {.max_shared = 0}), HasSubstr("max_shared is 0"));
  EXPECT_THAT(refusal(*this, {}, {.min_measurements = -1}), HasSubstr("min_measurements is -1"));
  EXPECT_THAT(refusal(*this, {}, {.max_iterations = -1}), HasSubstr("max_iterations is -1"));
}

TEST(AmbiguityLimits, RefusesTooManyIdsOrCandidates) {
  constexpr std::int64_t most = max_ambiguity_size;
  EXPECT_NO_THROW(detail::ambiguity::check_sizes(most + 1, most, most));
  EXPECT_THROW(detail::ambiguity::check_sizes(2, most + 1, 1), Error);
  EXPECT_THROW(detail::ambiguity::check_sizes(most + 2, 1, most + 1), Error);
}

TYPED_TEST(AmbiguityCall, NeedsAtMost64BytesAnIdAndACandidate) {
  for (const CandidateList& list :
       {random_candidates({20'000, 0, 1, 9000}), random_candidates({100, 900, 2000, 900'000})}) {
    Workspace<TypeParam> fresh(this->exec);
    std::ignore = resolve_ambiguities(
        this->exec, fresh, candidates_on(this->exec, workloads::with_sparse_ids(list)),
        {.min_measurements = 1, .max_shared = 2, .max_iterations = 50, .ties = TieRule::acts});
    EXPECT_LE(fresh.capacity(), 64 * (list.ids.size() + list.quality.size()));
  }
}

}  // namespace
}  // namespace sagitta::test
