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

template <class T>
void add_choice(CLI::App& command, SimulationChoices& choices, const std::string& name,
                T io::SimulationOptions::*field, const std::string& description) {
  add_number_function<T>(command, name, description, [&choices, field](T value) {
    choices.emplace_back([=](io::SimulationOptions& options) { options.*field = value; });
  });
}

void add_simulation_options(CLI::App& command, SimulationChoices& choices) {
  using Options = io::SimulationOptions;
  add_choice(command, choices, "--particles", &Options::particles,
             "How many charged pions to make");
  add_choice(command, choices, "--seed", &Options::seed, "The same seed gives the same event");
  add_choice(command, choices, "--min-pt", &Options::min_pt,
             "The lowest transverse momentum, in GeV");
  add_choice(command, choices, "--max-pt", &Options::max_pt, "The highest");
  add_choice(command, choices, "--pt-scale", &Options::pt_scale,
             "The exponential's mean above --min-pt");
  add_choice(command, choices, "--min-eta", &Options::min_eta, "The lowest pseudorapidity");
  add_choice(command, choices, "--max-eta", &Options::max_eta, "The highest");
  add_choice(command, choices, "--noise", &Options::noise,
             "The share of all hits that no particle made");
}

void add_tune(CLI::App& app, Session& session) {
  auto [command, request] = add_command<TuneRequest>(
      app, session, "tune", "Derive a detector's passes from events with truth");
  command
      .add_option("PREFIX", request.prefixes,
                  "Reads PREFIX-hits.csv, PREFIX-truth.csv and PREFIX-particles.csv")
      ->required();
  add_detector(command, request.detector)->required();
  add_path(command, "-o,--output", request.output,
           "Where to write the detector with its new passes")
      ->required();
  add_number(command, "--rounds", request.options.rounds, "The most times to go over all settings");
  add_number(command, "--fake-price", request.options.fake_price,
             "The score that a fake rate of 1 is worth");
  add_number(command, "--work-price", request.options.work_price,
             "The score that one doublet for each hit is worth");
  command.footer("Example: sagitta tune event1 event2 --detector mine.toml -o tuned.toml");
}

void add_demo(CLI::App& app, Session& session) {
  auto [command, request] = add_command<DemoRequest>(
      app, session, "demo", "Simulate an event, then reconstruct, score and draw it");
  add_path(command, "-o,--output", request.folder, "The folder for its files")
      ->capture_default_str();
  add_detector(command, request.detector)->capture_default_str();
  add_simulation_options(command, request.choices);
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
  add_path(command, "--parameters", request.parameters,
           "Also write each track's fitted parameters");
  add_path(command, "--display", request.display, "Also draw the event in an HTML page");
  command.add_flag("--skip-done", request.skip_done,
                   "Skip events whose outputs are all newer than their hits and detector");
  add_number(command, "--instances", request.instances,
             "Events to compute at once; 0 lets the back end choose");
  command.footer(
      "With several events each output is a folder: NAME-hits.csv gives NAME-tracks.csv,\n"
      "NAME-parameters.csv and NAME-display.html. A bad event is reported, and the rest go on.\n\n"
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
  add_simulation_options(command, request.choices);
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
  add_tune(app, session);
  add_score(app, session);
}

}  // namespace sagitta::command
