#include "session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <new>
#include <sagitta/io/output_file.hpp>
#include <sagitta/io/text_file.hpp>

namespace sagitta::command {

void Stopwatch::lap(const std::string& stage) {
  auto entry = std::find_if(stages_.begin(), stages_.end(),
                            [&](const auto& known) { return known.first == stage; });
  if (entry == stages_.end()) entry = stages_.insert(entry, {stage, Clock::duration::zero()});
  const auto now = Clock::now();
  entry->second += now - std::exchange(last_, now);
}

void Stopwatch::print() const {
  for (const auto& [stage, time] : stages_) {
    fmt::print(stderr, "{:<16}{:10.2f} ms\n", stage,
               std::chrono::duration<double, std::milli>(time).count());
  }
}

void report(const std::exception& error) {
  const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  fmt::print(stderr, "sagitta: {}\n", out_of_memory ? "out of memory" : error.what());
}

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
