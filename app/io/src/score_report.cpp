#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sagitta/io/score.hpp>

#include "pages.hpp"

namespace sagitta::io {
namespace {

struct Rate {
  const char* name;
  std::int64_t Tally::*part;
  std::int64_t Tally::*whole;
};

constexpr std::array<Rate, 3> rates{{{"Efficiency", &Tally::found, &Tally::findable},
                                     {"Fake rate", &Tally::fakes, &Tally::tracks},
                                     {"Duplicate rate", &Tally::duplicates, &Tally::tracks}}};

std::string show(double rate) { return std::isnan(rate) ? "-" : fmt::format("{:.4f}", rate); }

/// Leaves out the empty bins at both ends.
std::span<const ScoreBin> occupied(std::span<const ScoreBin> bins) {
  while (!bins.empty() && bins.front().tally == Tally{}) bins = bins.subspan(1);
  while (!bins.empty() && bins.back().tally == Tally{}) bins = bins.first(bins.size() - 1);
  return bins;
}

std::string table(const char* variable, std::span<const ScoreBin> bins) {
  constexpr std::string_view row = "{:>12} {:>9} {:>10} {:>7} {:>9} {:>14}\n";
  std::string text = fmt::format(row, variable, "particles", "efficiency", "tracks", "fake_rate",
                                 "duplicate_rate");
  for (const ScoreBin& bin : occupied(bins)) {
    const Tally& tally = bin.tally;
    text += fmt::format(row, fmt::format("{} to {}", bin.low, bin.high), tally.findable,
                        show(tally.efficiency()), tally.tracks, show(tally.fake_rate()),
                        show(tally.duplicate_rate()));
  }
  return text;
}

struct Estimate {
  double value;
  double low;
  double high;
};

/// Wilson's interval of one standard deviation, which stays inside [0, 1].
Estimate estimate(double part, double whole) {
  const double middle = (part + 0.5) / (whole + 1);
  const double half = std::sqrt(part * (whole - part) / whole + 0.25) / (whole + 1);
  return {part / whole, middle - half, middle + half};
}

/// The first round number that holds every rate.
double axis_top(const Rate& rate, std::span<const ScoreBin> bins) {
  for (const double top : {0.01, 0.02, 0.05, 0.1, 0.2, 0.5}) {
    const auto fits = [&](const ScoreBin& bin) {
      return bin.tally.*rate.part <= 0.9 * top * bin.tally.*rate.whole;
    };
    if (rate.part != &Tally::found && std::all_of(bins.begin(), bins.end(), fits)) return top;
  }
  return 1;
}

/// One rate against one variable. Every bin is drawn equally wide.
std::string plot(const Rate& rate, const char* variable, std::span<const ScoreBin> bins) {
  constexpr double left = 52, width = 460, top = 30, height = 170;
  const double highest = axis_top(rate, bins);
  const auto x_of = [&](double edge) { return left + width * edge / std::ssize(bins); };
  const auto y_of = [&](double value) {
    return top + height * (1 - std::min(value / highest, 1.0));
  };

  std::string svg = fmt::format(
      R"(<svg viewBox="0 0 530 245" role="img"><text class="name" x="{}" y="16">{}</text>)"
      R"(<text class="x" x="{}" y="238">{}</text>)",
      left, rate.name, left + width / 2, variable);
  for (int tick = 0; tick <= 5; ++tick) {
    const double value = highest * tick / 5;
    svg += fmt::format(R"(<path class="grid" d="M{} {:.1f}h{}"/>)"
                       R"(<text class="y" x="{}" y="{:.1f}">{:.3g}%</text>)",
                       left, y_of(value), width, left - 6, y_of(value) + 4, 100 * value);
  }
  for (int i = 0; !bins.empty() && i <= std::ssize(bins); ++i) {
    const double edge = i == 0 ? bins[0].low : bins[i - 1].high;
    svg += fmt::format(R"(<text class="x" x="{:.1f}" y="218">{}</text>)", x_of(i),
                       std::isinf(edge) ? (edge < 0 ? "-∞" : "∞") : fmt::to_string(edge));
  }
  for (int i = 0; i < std::ssize(bins); ++i) {
    const std::int64_t part = bins[i].tally.*rate.part;
    const std::int64_t whole = bins[i].tally.*rate.whole;
    if (whole == 0) continue;
    const Estimate point = estimate(part, whole);
    svg += fmt::format(
        R"(<g><title>{} of {}</title><path d="M{:.1f} {:.1f}H{:.1f}M{:.1f} {:.1f}V{:.1f}"/>)"
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"/></g>)",
        part, whole, x_of(i), y_of(point.value), x_of(i + 1), x_of(i + 0.5), y_of(point.low),
        y_of(point.high), x_of(i + 0.5), y_of(point.value));
  }
  return svg + "</svg>\n";
}

}  // namespace

std::string score_summary(const Score& score) {
  const Tally& total = score.total;
  return fmt::format(
      "trackml_score   {}\n"
      "efficiency      {}  ({} of {} findable particles)\n"
      "fake_rate       {}  ({} of {} tracks)\n"
      "duplicate_rate  {}  ({} of {} tracks)\n",
      show(score.trackml_score), show(total.efficiency()), total.found, total.findable,
      show(total.fake_rate()), total.fakes, total.tracks, show(total.duplicate_rate()),
      total.duplicates, total.tracks);
}

std::string score_tables(const Score& score) {
  return table("pT in GeV", score.by_pt) + "\n" + table("eta", score.by_eta);
}

std::string score_page(const Score& score, const std::string& title) {
  std::string body = "<pre>" + score_summary(score) + "</pre>\n<main>\n";
  for (const Rate& rate : rates) {
    body += plot(rate, "true pT in GeV", occupied(score.by_pt));
    body += plot(rate, "true η", occupied(score.by_eta));
  }
  body += "</main>\n<pre>" + score_tables(score) + "</pre>";
  return fill_page(score_template(), title, body);
}

}  // namespace sagitta::io
