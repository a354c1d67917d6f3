// Which candidates are kept.

#include <gmock/gmock.h>

#include <sagitta/reference/ambiguity.hpp>

#include "ambiguity/support.hpp"
#include "ambiguity/traccc_cases.hpp"
#include "ambiguity/workloads.hpp"
#include "support/backends.hpp"

namespace sagitta::test {
namespace {

using io::CandidateList;
using testing::ElementsAre;
using testing::Pair;
using workloads::random_candidates;

SAGITTA_BACKEND_SUITE(AmbiguityRule);

CandidateList list_of(const std::vector<CaseCandidate>& candidates) {
  CandidateList list;
  for (const CaseCandidate& candidate : candidates) {
    list.ids.insert(list.ids.end(), candidate.ids.begin(), candidate.ids.end());
    list.end_candidate(static_cast<float>(candidate.p_value));
  }
  return list;
}

template <class Space>
std::vector<int> kept(OnBackend<Space>& on, const CandidateList& list,
                      const AmbiguityOptions& options = {}) {
  return to_host(
      on.exec,
      resolve_ambiguities(on.exec, on.work, candidates_on(on.exec, list), options).indices);
}

/// What the back end keeps, which must be what the reference keeps.
template <class Space>
std::vector<int> checked(OnBackend<Space>& on, const CandidateList& list,
                         const AmbiguityOptions& options = {}) {
  std::vector<int> indices = kept(on, list, options);
  EXPECT_EQ(indices, reference::resolve_ambiguities(list.offsets, list.ids, list.quality, options))
      << "min_measurements " << options.min_measurements << ", max_shared " << options.max_shared
      << ", max_iterations " << options.max_iterations << ", ties "
      << static_cast<int>(options.ties);
  return indices;
}

CandidateList without_repeats(const CandidateList& list) {
  CandidateList result;
  for (std::size_t c = 0; c < list.quality.size(); ++c) {
    result.ids.insert(result.ids.end(), list.ids.begin() + list.offsets[c],
                      list.ids.begin() + list.offsets[c + 1]);
    const auto first = result.ids.begin() + result.offsets.back();
    std::sort(first, result.ids.end());
    result.ids.erase(std::unique(first, result.ids.end()), result.ids.end());
    result.end_candidate(list.quality[c]);
  }
  return result;
}

/// The seed's low bits choose whether ids repeat inside a candidate and whether p-values tie.
CandidateList varied(const workloads::CandidateShape& shape, std::uint64_t seed) {
  CandidateList list = random_candidates(shape, 1000 + 3 * seed);
  if (seed % 2 == 1) list = without_repeats(list);
  if (seed / 2 % 2 == 1) {
    for (float& quality : list.quality) quality = std::floor(quality * 3) / 3;
  }
  return list;
}

AmbiguityOptions random_options(std::uint64_t seed, int longest, int count) {
  AmbiguityOptions options;
  options.min_measurements = static_cast<int>(draw(seed, 0) % 6);
  if (draw(seed, 1) % 3 != 0) options.max_shared += static_cast<int>(draw(seed, 2) % longest);
  if (draw(seed, 3) % 3 == 0)
    options.max_iterations = static_cast<int>(draw(seed, 4) % (count + 2));
  if (draw(seed, 5) % 2 == 0) options.ties = TieRule::acts;
  return options;
}

TYPED_TEST(AmbiguityRule, PassesTracccsCases) {
  for (const ResolverCase& one : traccc_cases()) {
    SCOPED_TRACE(one.name);
    EXPECT_EQ(checked(*this, list_of(one.candidates), {.min_measurements = one.min_measurements}),
              one.kept);
  }
}

TYPED_TEST(AmbiguityRule, KeepsWhatTracccKeeps) {
  for (const auto& known :
       {workloads::standard, workloads::sparse, workloads::dense, workloads::lengthy}) {
    EXPECT_THAT(count_and_sum(kept(*this, random_candidates(known.shape))),
                Pair(known.kept, known.index_sum))
        << known.name;
  }
  EXPECT_THAT(
      count_and_sum(kept(*this, random_candidates(workloads::standard.shape), {.max_shared = 3})),
      Pair(1865, 47316277));
}

TYPED_TEST(AmbiguityRule, KeepsWhatTracccKeepsOfRealSeeds) {
  const std::optional<CandidateList> seeds = real_seeds();
  if (!seeds) GTEST_SKIP() << "SAGITTA_DATA_DIR is unset";
  EXPECT_THAT(count_and_sum(kept(*this, *seeds)), Pair(9018, 172716884));
  EXPECT_THAT(count_and_sum(kept(*this, *seeds, {.max_shared = 3})), Pair(20136, 434876944));
}

TYPED_TEST(AmbiguityRule, BreaksTiesAsEachRuleSays) {
  const AmbiguityOptions acts{.ties = TieRule::acts};
  const CandidateList by_quality = list_of({{0.2, {1, 2, 3}}, {0.7, {3, 4, 5}}});
  EXPECT_THAT(checked(*this, by_quality), ElementsAre(1));
  EXPECT_THAT(checked(*this, by_quality, acts), ElementsAre(0));

  const CandidateList by_index = list_of({{-0.0, {1, 2, 3}}, {0.0, {3, 4, 5}}, {-0.0, {3, 6, 7}}});
  EXPECT_THAT(checked(*this, by_index), ElementsAre(0));
  EXPECT_THAT(checked(*this, by_index, acts), ElementsAre(2));

  const CandidateList by_length = list_of({{9, {1, 1, 2, 3, 4, 5}}, {-2, {1, 6, 7}}});
  EXPECT_THAT(checked(*this, by_length, acts), ElementsAre(0));
}

TYPED_TEST(AmbiguityRule, StopsWhereTheOptionsSay) {
  // 1 goes first although it shares only two; 2 and 3 then still share three.
  const CandidateList list = list_of({{0.9, {1, 2, 10, 11}},
                                      {0.1, {1, 2}},
                                      {0.2, {3, 4, 5, 12}},
                                      {0.3, {3, 4, 5, 13}},
                                      {0.4, {6, 14, 15}},
                                      {0.5, {6, 16, 17}}});
  EXPECT_THAT(checked(*this, list, {.min_measurements = 2}), ElementsAre(0, 3, 5));
  EXPECT_THAT(checked(*this, list, {.min_measurements = 2, .max_shared = 3}),
              ElementsAre(0, 3, 4, 5));
  EXPECT_THAT(checked(*this, list, {.min_measurements = 2, .max_shared = 4}),
              ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(checked(*this, list, {.min_measurements = 2, .max_iterations = 1}),
              ElementsAre(0, 2, 3, 4, 5));
  EXPECT_THAT(checked(*this, list, {.max_iterations = 0}), ElementsAre(0, 2, 3, 4, 5));
  EXPECT_THAT(checked(*this, list, {.max_iterations = 1}), ElementsAre(0, 3, 4, 5));
}

TYPED_TEST(AmbiguityRule, EqualsTheReferenceOnTinyInputs) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const CandidateList list = varied({5, 3, 5, 10}, seed);
    checked(*this, list);
    checked(*this, list, random_options(seed, 5, 5));
    checked(*this, varied({30, 0, 6, 40}, seed), random_options(seed + 500, 4, 30));
  }
}

TYPED_TEST(AmbiguityRule, EqualsTheReferenceOnEachShape) {
  std::uint64_t trial = 0;
  for (const auto& shape : {workloads::standard.shape.divided_by(10), workloads::sparse.shape,
                            workloads::dense.shape, workloads::lengthy.shape.divided_by(50)}) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      SCOPED_TRACE(testing::Message() << shape.count << " candidates, seed " << seed);
      const CandidateList list = varied(shape, seed);
      checked(*this, list);
      checked(*this, list, {.max_shared = 2, .ties = TieRule::acts});
      checked(*this, list, random_options(++trial, shape.longest, shape.count));
    }
  }
}

TYPED_TEST(AmbiguityRule, EqualsTheReferenceAroundEachSizeThatChangesTheMethod) {
  for (const int edge : {24, 32, 64, 128, 256, 512, 1024, 4096}) {
    for (const int size : {edge - 1, edge, edge + 1}) {
      SCOPED_TRACE(size);
      checked(*this, varied({size, 2, 6, 2 * static_cast<std::uint64_t>(size)}, size));
      checked(*this, varied({6, size - 1, size, 8 * static_cast<std::uint64_t>(size)}, 0));
      checked(*this, workloads::with_giant(varied({100, 3, 6, 600}, size), size));
    }
  }
}

TYPED_TEST(AmbiguityRule, ComparesFractionsAsFloats) {
  // 5999/6000 and 6000/6001 are one float, so the p-value decides; 999/1000 and 1000/1001 are two.
  for (const int length : {1000, 6000}) {
    CandidateList list = workloads::with_giant(workloads::with_giant({}, length), length + 1);
    list.ids[length - 1] = 100'000;
    list.ids[2 * length - 1] = 0;
    list.quality = {0.1F, 0.9F};
    EXPECT_THAT(checked(*this, list), ElementsAre(length == 1000 ? 0 : 1));
  }
}

TYPED_TEST(AmbiguityRule, EqualsTheReferenceWhenMostRemovalsWaitForLongChains) {
  for (const auto& shape : {workloads::CandidateShape{4000, 3, 10, 6000}, {300, 20, 200, 9000}}) {
    for (std::uint64_t seed = 0; seed < 2; ++seed) {
      const CandidateList list = workloads::held_back(varied(shape, seed), 8, 1500);
      checked(*this, list);
      checked(*this, list, {.max_shared = 3});
    }
  }
}

TYPED_TEST(AmbiguityRule, EqualsTheReferenceOnManyLongCandidatesAmongShortOnes) {
  CandidateList list = random_candidates({20'000, 3, 5, 200'000});
  const CandidateList others = random_candidates({100, 100, 900, 200'000}, 7);
  for (int c = 0; c < std::ssize(others.quality); ++c) workloads::append(list, others, c);
  checked(*this, list);
  checked(*this, workloads::with_sparse_ids(list), {.max_shared = 40});
}

// A GPU hands these over to the host, with direct keys and with ranked ones.
TYPED_TEST(AmbiguityRule, EqualsTheReferenceOnChainsInAnyOrder) {
  CandidateList list = workloads::shuffled(workloads::chain(9000), 5);
  checked(*this, list);
  checked(*this, workloads::with_sparse_ids(list), {.max_shared = 2, .max_iterations = 3000});
  for (float& quality : list.quality) quality = 1 - quality;
  checked(*this, list, {.ties = TieRule::acts});
}

// A CPU fetches memory ahead from half a million ids on.
TYPED_TEST(AmbiguityRule, EqualsTheReferenceOnManyIds) {
  const CandidateList list = random_candidates({60'000, 0, 19, 500'000});
  EXPECT_EQ(checked(*this, list), kept(*this, workloads::with_sparse_ids(list)));
}

TYPED_TEST(AmbiguityRule, EqualsTheReferenceOnTheWorstCases) {
  for (const CandidateList& list :
       {workloads::chain(5000), workloads::hub(70'000), workloads::giant(5000),
        workloads::with_giant(workloads::chain(3000), 5000)}) {
    checked(*this, list);
    checked(*this, list, {.max_shared = 2, .max_iterations = 2000});
  }
}

}  // namespace
}  // namespace sagitta::test
