// The survey of resolve_ambiguities.

#include "support/survey.hpp"

#include "../../tests/ambiguity/support.hpp"
#include "../../tests/ambiguity/workloads.hpp"

namespace sagitta::bench {
namespace {

using namespace workloads;

struct Shape {
  const char* name;
  io::CandidateList (*make)(int size);
  AmbiguityOptions options = {};
};

io::CandidateList tracks(int size) {
  return random_candidates({size, 4, 17, 3 * static_cast<std::uint64_t>(size)}, survey_seed);
}

const Shape shapes[] = {
    {"tracks", tracks},
    {"tracks-cut", tracks, {.max_shared = 3, .max_iterations = 20'000, .ties = TieRule::acts}},
    {"sparse-ids", [](int size) { return with_sparse_ids(tracks(size)); }},
    {"few-ids",
     [](int size) {
       return random_candidates({size, 3, 9, 211}, survey_seed);
     }},
    {"chain", chain},
    {"shuffled-chain", [](int size) { return shuffled(chain(size), survey_seed); }},
    {"hub", hub},
    {"giant", giant}};

/// A benchmark's body runs many times, so its input is kept.
const io::CandidateList& candidates_of(const Shape& shape, int size) {
  static std::map<std::string, io::CandidateList> made;
  const auto [place, is_new] = made.try_emplace(survey_input(shape.name, size));
  if (is_new) place->second = shape.make(size);
  return place->second;
}

template <class Space>
void add_backend(std::type_identity<Space> /*space*/) {
  for (const Shape& shape : shapes) {
    survey<Space>("resolve", shape.name, {53, 13'003, 130'003}, [&shape](Trial<Space>& t) {
      const auto candidates = test::candidates_on(t.exec, candidates_of(shape, t.size));
      Survivors<std::uint64_t, Space> kept;
      t.time([&] { resolve_ambiguities(t.exec, t.work, candidates, shape.options, kept); });
      return t.hash(kept.indices) + t.hash(kept.ids);
    });
  }
}

[[maybe_unused]] const bool registered = [] {
  EnabledSpaces::for_each([](auto space) { add_backend(space); });
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
