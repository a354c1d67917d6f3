#include "pair_lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "id_index.hpp"

namespace sagitta::io {
namespace {

constexpr int last_step = 6;

/// The layers of each particle that counts in the score, from the inside out.
std::vector<std::vector<int>> paths_of(const LabelledEvent& event) {
  const std::vector<int> rows = rows_of_truth(event);
  std::map<std::int64_t, std::vector<std::pair<double, int>>> particles;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const TrueHit& hit = event.truth.hits[i];
    if (hit.particle_id == 0 || hit.weight == 0) continue;
    const double r = std::hypot(event.hits.x[rows[i]], event.hits.y[rows[i]]);
    particles[hit.particle_id].emplace_back(r, event.hits.layer[rows[i]]);
  }
  std::vector<std::vector<int>> paths;
  for (auto& [id, hits] : particles) {
    std::sort(hits.begin(), hits.end());
    std::vector<int>& path = paths.emplace_back();
    for (const auto& [r, layer] : hits) {
      if (std::find(path.begin(), path.end(), layer) == path.end()) path.push_back(layer);
    }
  }
  return paths;
}

}  // namespace

std::vector<int> rows_of_truth(const LabelledEvent& event) {
  const IdIndex index(event.hits.id);
  std::vector<int> rows;
  for (const TrueHit& hit : event.truth.hits) {
    if (rows.emplace_back(index.row_of(hit.hit_id)) == IdIndex::absent)
      throw Error(fmt::format("the truth has hit_id {}, which its event's hits lack", hit.hit_id));
  }
  return rows;
}

std::vector<PairList> derive_pair_lists(const Detector& detector,
                                        const std::vector<LabelledEvent>& events) {
  std::map<std::pair<int, int>, std::array<int, last_step>> counts;
  std::vector<int> leaving(detector.layers.size());
  int particles = 0;
  for (const LabelledEvent& event : events) {
    for (const std::vector<int>& path : paths_of(event)) {
      ++particles;
      for (int step = 0; step < last_step && step + 1 < std::ssize(path); ++step) {
        ++counts[{path[step], path[step + 1]}][step];
        ++leaving[path[step]];
      }
    }
  }

  std::map<std::string, PairList> lists;
  for (const auto& [pair, by_step] : counts) {
    const int count = std::accumulate(by_step.begin(), by_step.end(), 0);
    if (count < std::max(3, particles / 2000)) continue;
    const int step =
        1 + static_cast<int>(std::max_element(by_step.begin(), by_step.end()) - by_step.begin());
    const bool rare = count < leaving[pair.first] / 30;
    const bool forward = detector.layers[pair.second].shape == Shape::disc;
    const std::string name =
        fmt::format("{}_{}{}", forward ? "disc" : "barrel", step, rare ? "_rare" : "");
    lists.try_emplace(name, PairList{name, step, rare, {}})
        .first->second.pairs.push_back({pair.first, pair.second});
  }
  std::vector<PairList> sorted;
  sorted.reserve(lists.size());
  for (auto& [name, list] : lists) sorted.push_back(std::move(list));
  return sorted;
}

}  // namespace sagitta::io
