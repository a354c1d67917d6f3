#pragma once

#include <functional>
#include <sagitta/io/score.hpp>
#include <sagitta/io/simulate.hpp>
#include <sagitta/io/tuning.hpp>
#include <string>
#include <vector>

#include "session.hpp"

namespace sagitta::command {

struct ReconstructRequest {
  std::vector<std::string> hits;
  std::string detector;
  std::string output;
  std::string parameters;  ///< Empty for none.
  std::string display;     ///< Likewise.
  bool skip_done = false;
  int instances = 0;  ///< Events computed at once; 0 to let the back end choose.
};

/// The options that were given; the detector's file supplies the rest.
using SimulationChoices = std::vector<std::function<void(io::SimulationOptions&)>>;

struct SimulateRequest {
  std::string detector;
  std::string prefix;
  SimulationChoices choices;
};

struct ScoreRequest {
  std::string prefix;
  std::string tracks;
  std::string plot;  ///< Empty for none.
  bool tables = false;
  io::ScoreOptions options;
};

struct DemoRequest {
  std::string detector = "trackml";
  std::string folder = "sagitta-demo";
  SimulationChoices choices{[](io::SimulationOptions& options) { options.particles = 3000; }};
};

struct TuneRequest {
  std::vector<std::string> prefixes;
  std::string detector;
  std::string output;
  io::TuningOptions options;
};

void run(const ReconstructRequest& request, Session& session);
void run(const SimulateRequest& request, Session& session);
void run(const ScoreRequest& request, Session& session);
void run(const TuneRequest& request, Session& session);
void run(const DemoRequest& request, Session& session);

}  // namespace sagitta::command
