#include <map>
#include <sagitta/reference/ambiguity.hpp>
#include <set>
#include <tuple>
#include <unordered_map>

namespace sagitta::reference {
namespace {

class Resolver {
 public:
  Resolver(const std::vector<int>& offsets, const std::vector<std::uint64_t>& ids,
           const std::vector<float>& quality, const AmbiguityOptions& options)
      : offsets_(offsets),
        ids_(ids),
        quality_(quality),
        options_(options),
        shared_(quality.size()) {
    for (int c = 0; c < std::ssize(quality); ++c) {
      if (length(c) < options.min_measurements) continue;
      for (int i = offsets[c]; i < offsets[c + 1]; ++i) ++holders_[ids[i]][c];
    }
    for (int c = 0; c < std::ssize(quality); ++c) {
      if (length(c) < options.min_measurements) continue;
      for (int i = offsets[c]; i < offsets[c + 1]; ++i) {
        if (holders_[ids[i]].size() > 1) ++shared_[c];
      }
      enter(c);
    }
  }

  std::vector<int> run() {
    for (std::int64_t removed = 0; removed < options_.max_iterations && over_ > 0; ++removed) {
      remove(live_.rbegin()->second);
    }
    std::set<int> kept;
    for (const auto& entry : live_) kept.insert(entry.second);
    return {kept.begin(), kept.end()};
  }

 private:
  using Badness = std::tuple<float, int, float, int>;

  [[nodiscard]] int length(int c) const { return offsets_[c + 1] - offsets_[c]; }

  [[nodiscard]] Badness badness(int c) const {
    const float fraction =
        shared_[c] == 0 ? 0 : static_cast<float>(shared_[c]) / static_cast<float>(length(c));
    if (options_.ties == TieRule::acts) return {fraction, -length(c), quality_[c], -c};
    return {fraction, 0, -quality_[c], c};
  }

  void enter(int c) {
    live_.emplace(badness(c), c);
    if (shared_[c] >= options_.max_shared) ++over_;
  }

  void leave(int c) {
    live_.erase(badness(c));
    if (shared_[c] >= options_.max_shared) --over_;
  }

  void remove(int c) {
    leave(c);
    for (int i = offsets_[c]; i < offsets_[c + 1]; ++i) {
      std::map<int, int>& holders = holders_[ids_[i]];
      if (holders.erase(c) == 0 || holders.size() != 1) continue;
      const auto [last, occurrences] = *holders.begin();
      leave(last);
      shared_[last] -= occurrences;
      enter(last);
    }
  }

  const std::vector<int>& offsets_;
  const std::vector<std::uint64_t>& ids_;
  const std::vector<float>& quality_;
  AmbiguityOptions options_;
  std::unordered_map<std::uint64_t, std::map<int, int>> holders_;  // id, candidate, occurrences
  std::vector<int> shared_;
  std::map<Badness, int> live_;
  int over_ = 0;  // live candidates that share max_shared or more
};

}  // namespace

std::vector<int> resolve_ambiguities(const std::vector<int>& offsets,
                                     const std::vector<std::uint64_t>& ids,
                                     const std::vector<float>& quality,
                                     const AmbiguityOptions& options) {
  return Resolver(offsets, ids, quality, options).run();
}

}  // namespace sagitta::reference
