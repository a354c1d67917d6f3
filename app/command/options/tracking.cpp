#include <sagitta/io/builtin_detectors.hpp>

#include "options/commands.hpp"
#include "tracking_commands.hpp"

namespace sagitta::command {
namespace {

CLI::Option* add_detector(CLI::App& command, std::string& detector) {
  std::string description = "A detector's TOML file, or one that is built in:";
  for (const io::BuiltinDetector& builtin : io::builtin_detectors()) {
    (description += " ") += builtin.name;
  }
  return add_path(command, "--detector", detector, description)->type_name("NAME|FILE");
}

void add_simulation_options(CLI::App& command, io::SimulationOptions& options) {
  add_number(command, "--particles", options.particles, "How many charged pions to make");
  add_number(command, "--seed", options.seed, "The same seed gives the same event");
  add_number(command, "--min-pt", options.min_pt, "The lowest transverse momentum, in GeV");
  add_number(command, "--max-pt", options.max_pt, "The highest");
  add_number(command, "--pt-scale", options.pt_scale, "The exponential's mean above --min-pt");
  add_number(command, "--min-eta", options.min_eta, "The lowest pseudorapidity");
  add_number(command, "--max-eta", options.max_eta, "The highest");
  add_number(command, "--noise", options.noise, "The share of all hits that no particle made");
}

void add_demo(CLI::App& app, Session& session) {
  auto [command, request] = add_command<DemoRequest>(
      app, session, "demo", "Simulate an event, then reconstruct, score and draw it");
  add_path(command, "-o,--output", request.folder, "The folder for its files")
      ->capture_default_str();
  add_detector(command, request.detector)->capture_default_str();
  add_simulation_options(command, request.options);
}

void add_reconstruct(CLI::App& app, Session& session) {
  auto [command, request] = add_command<ReconstructRequest>(
      app, session, "reconstruct", "Find the tracks in the hits of one or more events");
  command
      .add_option("HITS", request.hits, "Tables of hit_id, x, y, z (mm), volume_id and layer_id")
      ->type_name("PATH")
      ->required();
  add_detector(command, request.detector)->required();
  add_path(command, "-o,--output", request.output,
           "Where to write hit_id,track_id; track 0 holds the unused hits")
      ->required();
  add_path(command, "--display", request.display, "Also draw the event in an HTML page");
  command.footer(
      "With several events each output is a folder: NAME-hits.csv gives NAME-tracks.csv and\n"
      "NAME-display.html. A bad event is reported, and the rest go on.\n\n"
      "Example: sagitta reconstruct event-hits.csv.gz --detector trackml -o tracks.csv");
}

void add_simulate(CLI::App& app, Session& session) {
  auto [command, request] = add_command<SimulateRequest>(
      app, session, "simulate", "Make an event with its truth, in TrackML's columns");
  add_detector(command, request.detector)->required();
  add_path(command, "-o,--output", request.prefix,
           "Writes PREFIX-hits.csv, PREFIX-truth.csv and PREFIX-particles.csv")
      ->type_name("PREFIX")
      ->required();
  add_simulation_options(command, request.options);
  command.footer("Example: sagitta simulate --detector trackml --particles 5000 --seed 7 -o event");
}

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
  add_demo(app, session);
  add_reconstruct(app, session);
  add_simulate(app, session);
  add_score(app, session);
}

}  // namespace sagitta::command
