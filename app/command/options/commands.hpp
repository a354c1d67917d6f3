#pragma once

#include <CLI/CLI.hpp>
#include <memory>
#include <sagitta/io/text_file.hpp>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>

#include "session.hpp"

/// Expands X(function) for each function that adds subcommands, in the order of --help.
// clang-format off
#define SAGITTA_FOR_EACH_COMMAND(X) \
  X(add_tracking_commands)          \
  X(add_resolve_command)            \
  X(add_seed_command)               \
  X(add_contacts_command)           \
  /* end of the list */
// clang-format on

namespace sagitta::command {

#define SAGITTA_DECLARE(add) void add(CLI::App& app, Session& session);
SAGITTA_FOR_EACH_COMMAND(SAGITTA_DECLARE)
#undef SAGITTA_DECLARE

/// Adds a subcommand that ends in `run(request, session)`. Bind its options to the request that
/// this returns; --backend and --timing are added for it.
template <class Request>
std::pair<CLI::App&, Request&> add_command(CLI::App& app, Session& session, const std::string& name,
                                           const std::string& description) {
  const auto request = std::make_shared<Request>();
  CLI::App* command = app.add_subcommand(name, description);
  command->callback([request, &session] { run(*request, session); });
  return {*command, *request};
}

/// Adds an option for a number, read as in files. CLI11 alone would take 010 for 8 and allow NaN.
template <class T, class Take>
CLI::Option* add_number_function(CLI::App& command, const std::string& name,
                                 const std::string& description, Take take) {
  const auto read = [name, take](const std::string& text) {
    const auto number = io::parse_number<T>(text);
    if (!number) throw CLI::ValidationError(name + " " + io::number_problem<T>(text));
    take(*number);
  };
  return command.add_option_function<std::string>(name, read, description)
      ->type_name(std::is_integral_v<T> ? "N" : "X");
}

/// The same for a variable, whose present value is shown as the default.
template <class T>
CLI::Option* add_number(CLI::App& command, const std::string& name, T& value,
                        const std::string& description) {
  std::ostringstream shown;
  shown << value;
  return add_number_function<T>(command, name, description, [&value](T number) { value = number; })
      ->default_str(shown.str());
}

/// Adds an option, or a positional argument, that names a file or folder.
inline CLI::Option* add_path(CLI::App& command, const std::string& name, std::string& path,
                             const std::string& description) {
  return command.add_option(name, path, description)
      ->type_name("PATH")
      ->check([](const std::string& text) { return text.empty() ? "the path is empty" : ""; });
}

}  // namespace sagitta::command
