#include <filesystem>
#include <optional>

#include "tracking_commands.hpp"

namespace sagitta::command {

void run(const ScoreRequest& request, Session& session) {
  const std::string truth_path = io::event_file(request.prefix, "truth");
  const std::string particles_path = io::event_file(request.prefix, "particles");
  io::Outputs outputs({truth_path, particles_path, request.tracks});
  std::optional<io::OutputFile> plot;
  if (!request.plot.empty()) plot.emplace(outputs.open(request.plot));

  const io::Truth truth = io::read_truth(truth_path, particles_path);
  const std::vector<std::int64_t> tracks = io::read_tracks(request.tracks, truth);
  session.stopwatch.lap("read");

  const io::Score score = io::score(truth, tracks, request.options);
  session.stopwatch.lap("score");

  print(io::score_summary(score));
  if (request.tables) print(std::string("\n").append(io::score_tables(score)));
  if (plot) {
    plot->write(io::score_page(score, std::filesystem::path(request.prefix).filename()));
    io::commit({&*plot});
  }
  session.stopwatch.lap("write");
}

}  // namespace sagitta::command
