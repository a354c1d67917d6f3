#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sagitta/io/pass_settings.hpp>
#include <sagitta/io/score.hpp>
#include <sagitta/io/text_file.hpp>
#include <sagitta/io/tuning.hpp>
#include <set>

#include "pair_lists.hpp"

namespace sagitta::io {
namespace {

/// A change must gain this much, so that the settings do not chase single particles.
constexpr double least_gain = 6e-5;

struct PlannedPass {
  std::vector<bool> uses;  ///< For each PairList.
  PassCuts cuts;
};

using Plan = std::vector<PlannedPass>;

/// To two digits, as it will be written.
float rounded(double value) { return *parse_number<float>(fmt::format("{:.2g}", value)); }

/// Of the particles that count in the score, ascending.
std::vector<double> scored_pts(const std::vector<LabelledEvent>& events) {
  std::vector<double> pts;
  for (const LabelledEvent& event : events) {
    std::set<std::int64_t> scored;
    for (const TrueHit& hit : event.truth.hits) {
      if (hit.weight > 0) scored.insert(hit.particle_id);
    }
    for (const Particle& particle : event.truth.particles) {
      if (scored.contains(particle.id)) pts.push_back(particle.pt());
    }
  }
  std::sort(pts.begin(), pts.end());
  return pts;
}

/// The pT that this share of the ascending `pts` lies below.
float pt_below(const std::vector<double>& pts, double share) {
  return rounded(std::max(
      pts.at(static_cast<std::size_t>(share * static_cast<double>(pts.size() - 1))), 0.05));
}

/// From stiff, long tracks that point at the beam, to soft, displaced and short ones.
Plan first_plan(const Detector& detector, const std::vector<LabelledEvent>& events,
                const std::vector<PairList>& lists) {
  const float z0 = rounded(3.2 * detector.beam.sigma_z + 5);
  const std::vector<double> pts = scored_pts(events);
  const float soft = pt_below(pts, 0.02);
  const bool has_depth =
      std::any_of(lists.begin(), lists.end(), [](const PairList& list) { return list.step > 3; });
  const auto cuts = [&](float min_pt, float impact, int min_layers, float min_score) {
    return PassCuts{.min_pt = min_pt,
                    .max_z0 = z0,
                    .impact = impact,
                    .min_seed_score = 1,
                    .max_hit_chi2 = 26,
                    .max_holes = 1,
                    .min_outward_score = min_score > 10 ? 0.0F : -4.0F,
                    .min_layers = min_layers,
                    .min_score = min_score};
  };
  Plan plan;
  const auto add = [&](const PassCuts& pass_cuts, int first_step, bool rare) {
    PlannedPass& pass = plan.emplace_back(PlannedPass{{}, pass_cuts});
    for (const PairList& list : lists)
      pass.uses.push_back(list.step >= first_step && list.step <= 4 && (rare || !list.rare));
  };
  const int long_track = has_depth ? 5 : 4;
  add(cuts(pt_below(pts, 0.6), 0.1F, long_track, 20), has_depth ? 2 : 1, false);
  add(cuts(pt_below(pts, 0.25), 0.1F, long_track, 20), has_depth ? 2 : 1, false);
  add(cuts(pt_below(pts, 0.05), 0.2F, 4, 10), 1, false);
  add(cuts(pt_below(pts, 0.25), 8, 3, 2), has_depth ? 2 : 1, false);
  PassCuts last = cuts(soft, 0.3F, 3, -1);
  last.scattering = 1.2F;
  last.seeds_per_hit = 3;
  last.thin_chains = false;
  add(last, 1, true);
  return plan;
}

/// One step up or down.
void nudge(std::string_view key, float& value, int direction) {
  if (key.ends_with("score")) {
    value += static_cast<float>(direction) * (std::abs(value) > 12 ? 4.0F : 1.5F);
  } else {
    const double factor = key == "impact" ? 1.8 : (key.ends_with("chi2") ? 1.3 : 1.15);
    value = rounded(direction > 0 ? value * factor : value / factor);
  }
}

void nudge(std::string_view /*key*/, int& value, int direction) { value += direction; }
void nudge(std::string_view /*key*/, bool& value, int direction) { value = direction > 0; }

class Tuner {
 public:
  Tuner(const Detector& detector, const std::vector<LabelledEvent>& events,
        const TuningOptions& options, const Reconstruct& reconstruct)
      : detector_(detector),
        events_(events),
        options_(options),
        reconstruct_(reconstruct),
        lists_(derive_pair_lists(detector, events)) {
    if (lists_.empty())
      throw Error("cannot tune: too few particles in these events cross three layers");
    for (const LabelledEvent& event : events) {
      rows_.push_back(rows_of_truth(event));
      scorers_.emplace_back(event.truth);
    }
    plan_ = first_plan(detector, events, lists_);
    figures_ = measure(plan_);
  }

  /// Tries every change once. False if none paid.
  bool improve(int round) {
    const double before = merit(figures_);
    for (std::size_t pass = plan_.size(); pass-- > 0;) {
      // Until its cuts have been tuned once, a useful pass may not yet pay.
      if (round > 1 &&
          try_change([&](Plan& plan) { plan.erase(plan.begin() + static_cast<int>(pass)); }))
        continue;
      const PassCuts keys;
      for_each_cut(keys, [&](const char* key, auto /*value*/) { improve_cut(pass, key); });
      for (std::size_t list = 0; list < lists_.size(); ++list) {
        try_change([&](Plan& plan) { plan[pass].uses[list].flip(); });
      }
    }
    return merit(figures_) > before;
  }

  [[nodiscard]] const TuningFigures& figures() const { return figures_; }

  [[nodiscard]] std::string text() const {
    std::string text = "[pairs]  # from here on, written by `sagitta tune`\n";
    for (std::size_t list = 0; list < lists_.size(); ++list) {
      if (std::none_of(plan_.begin(), plan_.end(),
                       [&](const PlannedPass& pass) { return pass.uses[list]; }))
        continue;
      std::vector<std::string> pairs;
      for (const LayerPair& pair : lists_[list].pairs)
        pairs.push_back(name_of(pair.inner) + " " + name_of(pair.outer));
      text += fmt::format("{} = [\"{}\"]\n", lists_[list].name, fmt::join(pairs, "\", \""));
    }
    for (const PlannedPass& pass : plan_) {
      std::vector<std::string> names;
      for (std::size_t list = 0; list < lists_.size(); ++list) {
        if (pass.uses[list]) names.push_back(lists_[list].name);
      }
      text += fmt::format("\n[[pass]]\npairs = [\"{}\"]\n", fmt::join(names, "\", \""));
      for_each_cut(pass.cuts, [&](std::string_view key, auto value) {
        if (key != "min_chain") text += fmt::format("{} = {}\n", key, value);
      });
    }
    return text;
  }

 private:
  [[nodiscard]] std::string name_of(int layer) const {
    return fmt::format("{}:{}", detector_.layers[layer].volume_id,
                       detector_.layers[layer].layer_id);
  }

  void improve_cut(std::size_t pass, const std::string& key) {
    if (key == "min_chain") return;
    for (const int direction : {1, -1}) {
      const auto step = [&](Plan& plan) {
        for_each_cut(plan[pass].cuts, [&](std::string_view name, auto& value) {
          if (name == key) nudge(key, value, direction);
        });
      };
      if (!try_change(step)) continue;
      while (try_change(step)) {
      }
      return;
    }
  }

  template <class Change>
  bool try_change(Change change) {
    Plan changed = plan_;
    change(changed);
    if (changed.empty()) return false;
    try {
      const TuningFigures figures = measure(changed);
      if (!(merit(figures) > merit(figures_) + least_gain)) return false;
      plan_ = changed;
      figures_ = figures;
      return true;
    } catch (const SettingError&) {
      return false;  // the step left the range of a cut
    }
  }

  [[nodiscard]] double merit(const TuningFigures& figures) const {
    return figures.trackml_score - options_.fake_price * figures.fake_rate -
           options_.work_price * figures.work;
  }

  TuningFigures measure(const Plan& plan) {
    std::vector<Pass> passes;
    for (const PlannedPass& planned : plan) {
      Pass& pass = passes.emplace_back(Pass{{}, planned.cuts});
      for (std::size_t list = 0; list < lists_.size(); ++list) {
        if (planned.uses[list])
          pass.pairs.insert(pass.pairs.end(), lists_[list].pairs.begin(), lists_[list].pairs.end());
      }
      validate(pass);
    }
    detector_.passes = passes;

    TuningFigures mean;
    const double share = 1 / static_cast<double>(events_.size());
    for (std::size_t event = 0; event < events_.size(); ++event) {
      const FoundTracks found = reconstruct_(event, detector_);
      std::vector<std::int64_t> tracks;
      for (const int row : rows_[event]) tracks.push_back(found.labels[row]);
      const Score result = scorers_[event].score(tracks);
      const auto hits = static_cast<double>(std::max<std::size_t>(found.labels.size(), 1));
      mean.trackml_score += share * result.trackml_score;
      mean.fake_rate += result.total.tracks > 0 ? share * result.total.fake_rate() : 0;
      mean.work +=
          share * (static_cast<double>(found.work) / hits + static_cast<double>(plan.size()));
    }
    return mean;
  }

  Detector detector_;
  const std::vector<LabelledEvent>& events_;
  const TuningOptions& options_;
  const Reconstruct& reconstruct_;
  std::vector<PairList> lists_;
  std::vector<std::vector<int>> rows_;
  std::vector<Scorer> scorers_;
  Plan plan_;
  TuningFigures figures_;
};

}  // namespace

std::string tune_passes(const Detector& detector, const std::vector<LabelledEvent>& events,
                        const TuningOptions& options, const Reconstruct& reconstruct,
                        const TuningProgress& progress) {
  if (options.rounds < 0 || !(options.fake_price >= 0 && options.work_price >= 0)) {
    throw Error("cannot tune: the rounds and the prices must not be negative");
  }
  Tuner tuner(detector, events, options, reconstruct);
  progress(0, tuner.figures());
  for (int round = 1; round <= options.rounds && tuner.improve(round); ++round)
    progress(round, tuner.figures());
  return tuner.text();
}

}  // namespace sagitta::io
