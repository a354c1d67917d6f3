#include <algorithm>
#include <sagitta/detail/seeding/rules.hpp>
#include <sagitta/reference/seeding.hpp>

namespace sagitta::reference {
namespace {

namespace rule = detail::seeding;
using detail::Real;

struct Point {
  rule::Position at;
  rule::Variance variance;
  int index;

  [[nodiscard]] SpacePoint shown() const { return rule::space_point(at, variance, index); }
};

struct Partner {
  const Point* point;
  rule::Doublet doublet;
};

struct Triplet {
  const Point* top;
  Real q;
  Real impact;
};

class Seeder {
 public:
  Seeder(const SeedingPoints& input, const SeedOptions& options, const AnyCuts& cuts)
      : rules_(options), cuts_(cuts) {
    for (int i = 0; i < std::ssize(input.x); ++i) {
      points_.push_back({rules_.position(input.x[i], input.y[i], input.z[i]),
                         {input.variance_r.empty() ? 0 : input.variance_r[i],
                          input.variance_z.empty() ? 0 : input.variance_z[i]},
                         i});
      if (rules_.takes_part(points_.back().at)) taking_part_.push_back(points_.back());
    }
  }

  [[nodiscard]] std::vector<TripletSeed> seeds_of(int index) const {
    const Point& middle = points_[index];
    if (!rules_.takes_part(middle.at)) return {};
    std::vector<TripletSeed> seeds = weighed_seeds(middle);
    std::sort(seeds.begin(), seeds.end(), rule::is_better<TripletSeed>);
    seeds.resize(std::min<std::size_t>(seeds.size(), rules_.options.seeds_per_middle));

    std::vector<TripletSeed> kept;
    for (const TripletSeed& seed : seeds) {
      const Point& bottom = points_[seed.bottom];
      const Point& top = points_[seed.top];
      if (kept.empty() ||
          !cuts_.veto_further(seed.weight, bottom.shown(), middle.shown(), top.shown())) {
        kept.push_back(rule::described(seed, bottom.at, middle.at, top.at));
      }
    }
    return kept;
  }

 private:
  [[nodiscard]] std::vector<Partner> partners(const rule::Middle& middle, float side) const {
    std::vector<Partner> found;
    for (const Point& other : taking_part_) {
      if (rules_.is_doublet(middle.at, other.at, side)) {
        found.push_back({&other, middle.doublet(other.at, other.variance, side)});
      }
    }
    return found;
  }

  [[nodiscard]] std::vector<TripletSeed> weighed_seeds(const Point& point) const {
    const rule::Middle middle(point.at, point.variance);
    std::vector<Partner> tops = partners(middle, rule::outward);
    std::sort(tops.begin(), tops.end(),
              [](const Partner& a, const Partner& b) { return a.point->at.r < b.point->at.r; });
    std::vector<TripletSeed> seeds;
    if (tops.empty()) return seeds;
    for (const Partner& partner : partners(middle, rule::inward)) {
      std::vector<Triplet> triplets;
      for (const Partner& top : tops) {
        const rule::Circle circle(partner.doublet, top.doublet);
        if (rules_.is_triplet(middle, partner.doublet, top.doublet, circle)) {
          triplets.push_back({top.point, circle.q(), circle.impact(point.at.r)});
        }
      }
      const SpacePoint bottom = partner.point->shown();
      for (const Triplet& triplet : triplets) {
        const SpacePoint top = triplet.top->shown();
        const float weight = rules_.weight(triplet.impact, confirmations(triplet, triplets)) +
                             cuts_.add_weight(bottom, point.shown(), top);
        if (!cuts_.veto(weight, bottom, point.shown(), top)) {
          seeds.push_back({bottom.index, point.index, top.index, weight, 0, 0});
        }
      }
    }
    return seeds;
  }

  /// `triplets` are by ascending top radius.
  [[nodiscard]] int confirmations(const Triplet& seed, const std::vector<Triplet>& triplets) const {
    int count = 0;
    const Point* last = nullptr;
    for (const Triplet& other : triplets) {
      if (count == rules_.options.max_confirmations) break;
      const Real r = other.top->at.r;
      if (&other != &seed && rules_.bend_alike(seed.q, other.q) &&
          rules_.are_apart(r, seed.top->at.r) &&
          (last == nullptr || rules_.are_apart(r, last->at.r))) {
        last = other.top;
        ++count;
      }
    }
    return count;
  }

  rule::Rules rules_;
  const AnyCuts& cuts_;
  std::vector<Point> points_;
  std::vector<Point> taking_part_;
};

}  // namespace

AnyCuts builtin_cuts(const SeedOptions& options) {
  return options.atlas_cuts ? AnyCuts(AtlasCuts{}) : AnyCuts(NoCuts{});
}

std::vector<TripletSeed> find_seeds(const SeedingPoints& points, const SeedOptions& options,
                                    const AnyCuts& cuts, int every) {
  const Seeder seeder(points, options, cuts);
  std::vector<TripletSeed> seeds;
  for (int middle = 0; middle < std::ssize(points.x); middle += every) {
    const std::vector<TripletSeed> own = seeder.seeds_of(middle);
    seeds.insert(seeds.end(), own.begin(), own.end());
  }
  return seeds;
}

}  // namespace sagitta::reference
