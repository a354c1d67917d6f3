#include "session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <new>
#include <sagitta/io/output_file.hpp>
#include <sagitta/io/text_file.hpp>

namespace sagitta::command {

Stopwatch::Clock::duration& Stopwatch::time_of(const std::string& stage) {
  auto entry = std::find_if(stages_.begin(), stages_.end(),
                            [&](const auto& known) { return known.first == stage; });
  if (entry == stages_.end()) entry = stages_.insert(entry, {stage, Clock::duration::zero()});
  return entry->second;
}

void Stopwatch::lap(const std::string& stage) {
  const auto now = Clock::now();
  time_of(stage) += now - std::exchange(last_, now);
}

void Stopwatch::absorb(const Stopwatch& other) {
  for (const auto& [stage, time] : other.stages_) time_of(stage) += time;
  last_ = Clock::now();
}

void Stopwatch::print() const {
  for (const auto& [stage, time] : stages_) {
    fmt::print(stderr, "{:<16}{:10.2f} ms\n", stage,
               std::chrono::duration<double, std::milli>(time).count());
  }
}

std::string describe(const std::exception& error) {
  const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return out_of_memory ? "out of memory" : error.what();
}

void report(const std::exception& error) { fmt::print(stderr, "sagitta: {}\n", describe(error)); }

void print(const std::string& text) {
  io::OutputFile output = io::Outputs({}).open("/dev/stdout");
  output.write(text);
  io::commit({&output});
}

void make_folder(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw io::FileError(path, "cannot make this folder: " + error.message());
}

}  // namespace sagitta::command
