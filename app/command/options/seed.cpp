#include "seed.hpp"

#include "options/commands.hpp"

namespace sagitta::command {

void add_seed_command(CLI::App& app, Session& session) {
  auto [command, request] = add_command<SeedRequest>(
      app, session, "seed", "Find triplets of points that could start a track");
  add_path(command, "HITS", request.hits, "A table of x, y, z, and perhaps variance_r, variance_z")
      ->required();
  add_path(command, "-o,--output", request.output, "Gets bottom,middle,top,weight; - prints them")
      ->required();
  command.add_option("--preset", request.preset, "The cuts to start from")
      ->type_name("NAME")
      ->check(CLI::IsMember({"atlas", "generic"}))
      ->capture_default_str();
  command
      .add_option("--set", request.settings, "Changes one cut, in mm, GeV and tesla; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.footer("Keys: " + seed_keys() +
                 "\n\nExample: sagitta seed hits.csv --set min_pt=1 -o seeds.csv");
}

}  // namespace sagitta::command
