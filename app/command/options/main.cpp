#include <csignal>
#include <iostream>

#include "options/commands.hpp"

namespace sagitta::command {
namespace {

constexpr int failed = 1;
constexpr int misused = 2;

std::string joined(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : ", ") + word;
  return text;
}

void add_common_options(CLI::App& command, Session& session) {
  const auto is_built = [](const std::string& name) -> std::string {
    const std::vector<std::string> names = backend_names();
    if (std::find(names.begin(), names.end(), name) != names.end()) return "";
    return "this build has no back end " + io::quote(name) + "; it has " + joined(names);
  };
  command.add_option("--backend", session.backend, "Where to compute: " + joined(backend_names()))
      ->type_name("NAME")
      ->capture_default_str()
      ->check(is_built);
  command.add_flag("--timing", session.timing, "Print each stage's time to standard error");
}

int run_command_line(int argc, char** argv) {
  Session session;
  session.backend = backend_names().front();

  CLI::App app("Particle tracking and sphere contacts on CUDA, OpenMP and Serial.", "sagitta");
  app.set_version_flag("--version",
                       "sagitta " SAGITTA_VERSION "\nKokkos " + kokkos_version() +
                           " with back ends: " + joined(backend_names()),
                       "Print the version, that of Kokkos and the back ends built");
  app.require_subcommand(0, 1);
#define SAGITTA_ADD(add) add(app, session);
  SAGITTA_FOR_EACH_COMMAND(SAGITTA_ADD)
#undef SAGITTA_ADD
  for (CLI::App* command : app.get_subcommands({})) add_common_options(*command, session);
  app.footer(
      "Start with `sagitta demo`. `sagitta SUBCOMMAND --help` lists a subcommand's options.");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    report(Error(error.what() + std::string(" (see --help)")));
    return misused;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return misused;
  }
  if (session.timing) session.stopwatch.print();
  return 0;
}

}  // namespace
}  // namespace sagitta::command

int main(int argc, char** argv) {
  using namespace sagitta::command;
  std::signal(SIGXFSZ, SIG_IGN);  // a passed file size limit is then an error like a full disk
  int status = failed;
  try {
    status = run_command_line(argc, argv);
  } catch (const std::exception& error) {
    report(error);
  }
  stop_kokkos();
  return status;
}
