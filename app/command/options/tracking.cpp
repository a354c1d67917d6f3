#include <sagitta/io/builtin_detectors.hpp>

#include "options/commands.hpp"
#include "tracking_commands.hpp"

namespace sagitta::command {
namespace {

void add_score(CLI::App& app, Session& session) {
  auto [command, request] =
      add_command<ScoreRequest>(app, session, "score", "Compare tracks with an event's truth");
  add_path(command, "PREFIX", request.prefix, "Names PREFIX-truth.csv and PREFIX-particles.csv")
      ->required();
  add_path(command, "TRACKS", request.tracks, "A table of hit_id and track_id")->required();
  command.add_flag("--table", request.tables, "Also print the rates against pT and eta");
  add_path(command, "--plot", request.plot, "Also plot them in an HTML page");
  add_number(command, "--min-hits", request.options.min_hits, "A findable particle's fewest hits");
  add_number(command, "--min-pt", request.options.min_pt, "Its lowest pT, in GeV");
  command.footer("Example: sagitta score event tracks.csv --table --plot score.html");
}

}  // namespace

void add_tracking_commands(CLI::App& app, Session& session) {
  add_score(app, session);
}

}  // namespace sagitta::command
