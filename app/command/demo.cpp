#include <fmt/format.h>

#include <filesystem>

#include "tracking_commands.hpp"

namespace sagitta::command {

void run(const DemoRequest& request, Session& session) {
  start_kokkos(session);
  make_folder(request.folder);
  const std::string prefix = std::filesystem::path(request.folder) / "event";
  const std::string hits = prefix + "-hits.csv";
  const std::string tracks = prefix + "-tracks.csv";
  const std::string display = prefix + "-display.html";
  const std::string plot = prefix + "-score.html";

  print(fmt::format("Simulating an event in the detector {}: {}\n", request.detector, hits));
  run(SimulateRequest{request.detector, prefix, request.choices}, session);
  print(fmt::format("Reconstructing on {}: {}\n\n", session.backend, tracks));
  run(ReconstructRequest{{hits}, request.detector, tracks, prefix + "-parameters.csv", display},
      session);
  run(ScoreRequest{.prefix = prefix, .tracks = tracks, .plot = plot, .options = {}}, session);
  print(fmt::format("\nOpen these in a browser:\n  {}\n  {}\n", display, plot));
}

}  // namespace sagitta::command
