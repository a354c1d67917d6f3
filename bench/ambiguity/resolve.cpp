#include <algorithm>
#include <functional>
#include <sagitta/reference/ambiguity.hpp>
#include <stdexcept>

#include "../../tests/ambiguity/support.hpp"
#include "../../tests/ambiguity/workloads.hpp"
#include "support/harness.hpp"

namespace sagitta::bench {
namespace {

using CountAndSum = std::pair<std::int64_t, std::int64_t>;

struct Job {
  std::string name;
  std::function<io::CandidateList()> make;
  AmbiguityOptions options;
  std::optional<CountAndSum> kept;  ///< By traccc; the reference stands in where it was not run.
};

struct Prepared {
  io::CandidateList list;
  CountAndSum kept;
};

/// A benchmark's body runs many times, so the latest input is kept.
const Prepared& prepare(const Job& job) {
  static std::string name;
  static Prepared latest;
  if (name != job.name) {
    latest.list = job.make();
    const io::CandidateList& list = latest.list;
    latest.kept = job.kept ? *job.kept
                           : test::count_and_sum(reference::resolve_ambiguities(
                                 list.offsets, list.ids, list.quality, job.options));
    name = job.name;
  }
  return latest;
}

template <class Id, class Space>
void run(benchmark::State& state, const Job& job, const Prepared& input) {
  const Space exec;
  Workspace work(exec);
  const auto candidates = test::candidates_on<Id>(exec, input.list);
  Survivors<Id, Space> survivors;
  time_calls(state, exec,
             [&] { resolve_ambiguities(exec, work, candidates, job.options, survivors); });
  if (test::count_and_sum(to_host(exec, survivors.indices)) != input.kept) {
    throw std::runtime_error("the wrong candidates were kept");
  }
}

std::vector<Job> jobs() {
  using namespace workloads;
  std::vector<Job> all;
  for (const KnownShape& known : {standard, sparse, dense, lengthy, million}) {
    all.push_back({known.name,
                   [known] { return random_candidates(known.shape); },
                   {},
                   CountAndSum(known.kept, known.index_sum)});
  }
  if (std::getenv("SAGITTA_DATA_DIR") != nullptr) {
    all.push_back(
        {"real-seeds", [] { return *test::real_seeds(); }, {}, CountAndSum(9018, 172716884)});
  }
  const auto make_standard = all.front().make;
  all.push_back(
      {"standard-max-shared-3", make_standard, {.max_shared = 3}, CountAndSum(1865, 47316277)});
  all.push_back({"standard-max-iterations", make_standard, {.max_iterations = 20'000}, {}});
  all.push_back({"standard-acts", make_standard, {.ties = TieRule::acts}, {}});
  all.push_back({"standard-sparse-ids",
                 [make_standard] { return with_sparse_ids(make_standard()); },
                 {},
                 all.front().kept});
  all.push_back({"tiny", [] { return random_candidates({5, 3, 5, 10}); }, {}, {}});
  for (const int n : {1, 10}) {
    all.push_back(
        {"chain-" + std::to_string(50 * n) + "k", [n] { return chain(50'000 * n); }, {}, {}});
    all.push_back({"hub-" + std::to_string(50 * n) + "k", [n] { return hub(50'000 * n); }, {}, {}});
    all.push_back(
        {"giant-" + std::to_string(10 * n) + "k", [n] { return giant(10'000 * n); }, {}, {}});
  }
  return all;
}

[[maybe_unused]] const bool registered = [] {
  for (const Job& job : jobs()) {
    EnabledSpaces::for_each([&job](auto space) {
      using Space = typename decltype(space)::type;
      add("resolve", job.name, backend_name<Space>(), [job](benchmark::State& state) {
        const Prepared& input = prepare(job);
        const bool wide =
            *std::max_element(input.list.ids.begin(), input.list.ids.end()) > UINT32_MAX;
        (wide ? run<std::uint64_t, Space> : run<std::uint32_t, Space>)(state, job, input);
      });
    });
  }
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
