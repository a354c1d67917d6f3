#include "resolve.hpp"

#include "options/commands.hpp"

namespace sagitta::command {

void add_resolve_command(CLI::App& app, Session& session) {
  auto [command, request] = add_command<ResolveRequest>(
      app, session, "resolve", "Drop track candidates until the rest share no measurements");
  AmbiguityOptions& options = request.options;
  add_path(command, "CANDIDATES", request.candidates, "One `pval id id ...` a line")->required();
  add_path(command, "-o,--output", request.output, "Gets the kept 0-based indices; - prints them")
      ->required();
  add_number(command, "--min-measurements", options.min_measurements,
             "Drop shorter candidates first");
  add_number(command, "--max-shared", options.max_shared,
             "Stop once all share fewer measurements than this");
  add_number(command, "--max-iterations", options.max_iterations, "Stop after this many removals")
      ->default_str("unlimited");
  const auto read_ties = [&options](const std::string& name) {
    options.ties = name == "acts" ? TieRule::acts : TieRule::traccc;
  };
  command
      .add_option_function<std::string>("--ties", read_ties,
                                        "With acts, each line starts with chi2/ndf")
      ->type_name("RULE")
      ->check(CLI::IsMember({"traccc", "acts"}))
      ->default_str("traccc");
  command.footer("Example: sagitta resolve candidates.txt --max-shared 3 -o kept.txt");
}

}  // namespace sagitta::command
