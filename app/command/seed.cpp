#include "seed.hpp"

#include <sagitta/io/output_file.hpp>
#include <sagitta/io/text_file.hpp>

namespace sagitta::command {
namespace {

template <class T>
void read_value(const std::string& key, std::string_view text, T& value) {
  const auto number = io::parse_number<T>(text);
  if (!number) throw Error("--set " + key + " " + io::number_problem<T>(text));
  value = *number;
}

void read_value(const std::string& key, std::string_view text, bool& value) {
  const std::string word = io::lower_case(text);
  value = word == "true" || word == "1";
  if (!value && word != "false" && word != "0") {
    throw Error("--set " + key + " is " + io::quote(text) + " but must be true or false");
  }
}

void apply_setting(std::string_view setting, SeedOptions& options) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos) {
    throw Error("--set takes KEY=VALUE, not " + io::quote(setting));
  }
  const std::string key(io::trim(setting.substr(0, equals)));
  const std::string_view value = io::trim(setting.substr(equals + 1));
  for (const SeedOptionField& field : seed_option_fields()) {
    if (field.name != key) continue;
    return std::visit([&](auto member) { read_value(key, value, options.*member); }, field.member);
  }
  throw Error("--set has no key " + io::quote(key) + "; the keys are " + seed_keys());
}

}  // namespace

std::string seed_keys() {
  std::string keys;
  for (const SeedOptionField& field : seed_option_fields()) {
    keys.append(keys.empty() ? "" : ", ").append(field.name);
  }
  return keys;
}

void run(const SeedRequest& request, Session& session) {
  SeedOptions options = request.preset == "generic" ? generic_seeding : atlas_seeding;
  for (const std::string& setting : request.settings) apply_setting(setting, options);
  check(options);
  io::Outputs outputs({request.hits});
  io::OutputFile file = outputs.open(request.output);

  const io::PointTable points = io::read_points(request.hits);
  session.stopwatch.lap("read");

  const std::vector<TripletSeed> seeds = seeds_among(points, options, session);
  file.write("bottom,middle,top,weight\n");
  for (const TripletSeed& seed : seeds) {
    file.write_row(seed.bottom, seed.middle, seed.top, seed.weight);
  }
  io::commit({&file});
  session.stopwatch.lap("write");
}

}  // namespace sagitta::command
