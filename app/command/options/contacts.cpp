#include "contacts.hpp"

#include "options/commands.hpp"

namespace sagitta::command {
namespace {

double length_in(const std::string& option, std::string_view text) {
  const auto length = io::parse_number<double>(io::trim(text));
  if (!length) throw CLI::ValidationError(option + " " + io::number_problem<double>(text));
  return *length;
}

std::array<double, 3> sides_in(const std::string& text) {
  const std::vector<std::string> parts = CLI::detail::split(text, ',');
  if (parts.size() != 3 || text.back() == ',') {
    throw CLI::ValidationError("--periodic is " + io::quote(text) +
                               "; it needs three sides, as in 10,10,0");
  }
  const auto side = [&](int axis) { return length_in("a side of --periodic", parts[axis]); };
  return {side(0), side(1), side(2)};
}

std::int64_t frame_in(const std::string& text) {
  if (text == "last") return -1;
  const auto frame = io::parse_number<std::int64_t>(text);
  if (frame && *frame >= 0) return *frame;
  throw CLI::ValidationError("--frame is " + io::quote(text) + "; it must be last, or 0 or more");
}

}  // namespace

void add_contacts_command(CLI::App& app, Session& session) {
  const auto added =
      add_command<ContactsRequest>(app, session, "contacts", "List the spheres that touch");
  CLI::App& command = added.first;
  ContactsRequest& request = added.second;
  io::SphereFileOptions& file = request.file;
  const auto add_text = [&](const char* name, const char* type, const char* description,
                            const std::function<void(const std::string&)>& read) {
    command.add_option_function<std::string>(name, read, description)->type_name(type);
  };

  add_path(command, "SPHERES", request.spheres,
           "A CSV with x,y,z,radius, or a LAMMPS or LIGGGHTS dump")
      ->required();
  add_path(command, "-o,--output", request.output, "Gets i,j as 0-based rows; - prints them")
      ->required();
  add_number(command, "--skin", request.options.skin, "Also list spheres less than this apart");
  add_text("--periodic", "LX,LY,LZ", "The box's sides, in place of a dump's; 0 is open",
           [&file](const std::string& text) { file.periodic = sides_in(text); });
  command.add_option("--precision", request.precision, "The arithmetic")
      ->type_name("TYPE")
      ->check(CLI::IsMember({"float", "double"}))
      ->capture_default_str();
  add_text("--radius", "X", "One radius for all, in place of the file's",
           [&file](const std::string& text) { file.radius = length_in("--radius", text); });
  add_number(command, "--dimensions", file.dimensions, "2 reads circles, and no z");
  add_text("--frame", "N|last", "Which frame of a dump that has several, from 0",
           [&file](const std::string& text) { file.frame = frame_in(text); });
  add_number(command, "--max-pairs", request.options.max_pairs, "Refuse to list more than this");
  command.footer("Example: sagitta contacts spheres.csv --periodic 10,10,0 -o pairs.csv");
}

}  // namespace sagitta::command
