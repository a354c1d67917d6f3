#pragma once

#include <sagitta/io/score.hpp>
#include <sagitta/io/simulate.hpp>
#include <string>
#include <vector>

#include "session.hpp"

namespace sagitta::command {

struct ReconstructRequest {
  std::vector<std::string> hits;
  std::string detector;
  std::string output;
  std::string display;  ///< Empty for none.
};

struct SimulateRequest {
  std::string detector;
  std::string prefix;
  io::SimulationOptions options;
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
  io::SimulationOptions options{.particles = 3000};
};

void run(const ReconstructRequest& request, Session& session);
void run(const SimulateRequest& request, Session& session);
void run(const ScoreRequest& request, Session& session);
void run(const DemoRequest& request, Session& session);

}  // namespace sagitta::command
