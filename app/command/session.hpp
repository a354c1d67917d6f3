#pragma once

#include <chrono>
#include <exception>
#include <string>
#include <utility>
#include <vector>

namespace sagitta::command {

/// Wall time by stage, for --timing.
class Stopwatch {
 public:
  /// Adds the time since the previous lap to `stage`.
  void lap(const std::string& stage);
  /// Adds the stages of a stopwatch that ran meanwhile, and starts a new lap.
  void absorb(const Stopwatch& other);
  /// Prints the stages to standard error, in order of first use.
  void print() const;

 private:
  using Clock = std::chrono::steady_clock;
  Clock::duration& time_of(const std::string& stage);

  Clock::time_point last_ = Clock::now();
  std::vector<std::pair<std::string, Clock::duration>> stages_;
};

/// What every subcommand is given.
struct Session {
  std::string backend;
  bool timing = false;
  Stopwatch stopwatch;
};

/// What to tell the user of a failure.
std::string describe(const std::exception& error);

/// Prints a failure's one line to standard error.
void report(const std::exception& error);

/// Prints a result to standard output, and throws if that fails.
void print(const std::string& text);

/// Makes a folder for outputs, with its parents, unless it exists.
void make_folder(const std::string& path);

// The rest is defined in device/runtime.cpp.

/// The back ends built, fastest first.
std::vector<std::string> backend_names();
std::string kokkos_version();
/// Empty unless OpenMP binds its threads.
std::vector<int> cores_of_openmp_places();

/// Starts Kokkos unless it runs already. Throws an Error if this build's GPU is missing.
void start_kokkos(Session& session);
/// Stops Kokkos if it was started.
void stop_kokkos();

}  // namespace sagitta::command
