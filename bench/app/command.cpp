// Every subcommand as a child process, with its start-up and its files, on inputs that are new in
// each run. The label gives their seed, which SAGITTA_BENCH_SEED can repeat, and the stages in ms.

#include <sys/resource.h>

#include <algorithm>
#include <functional>
#include <random>
#include <sagitta/io/text_file.hpp>
#include <set>

#include "app/inputs.hpp"
#include "support/harness.hpp"
#include "threads.hpp"

namespace sagitta::bench {
namespace {

namespace fs = std::filesystem;

/// About as many hits as a real TrackML event has.
constexpr int usual_particles = 8500;
constexpr int distinct_events = 10;

/// Files that are made on first use. Each call returns what to put on the command line.
class Inputs {
 public:
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] const ScratchFolder& folder() const { return folder_; }

  std::string event(const std::string& detector, int particles, bool with_truth, int variant = 0) {
    const std::string name = detector + (with_truth ? "-known-" : "-") + std::to_string(variant);
    return file(name, particles, [&](const std::string& prefix, int count, std::uint64_t seed) {
      io::DetectorFile described = io::load_detector_file(detector);
      described.simulation.particles = count;
      described.simulation.seed = seed + variant;
      save_event(prefix, io::simulate(described.detector, described.simulation), described.detector,
                 with_truth);
    });
  }

  std::string hits(int particles, int variant = 0) {
    return event("trackml", particles, false, variant) + "-hits.csv";
  }

  /// Links to a few distinct events, since simulating each would take longer than the benchmark.
  std::string many_hits(int events, int particles) {
    const auto link = [&](const std::string& folder, int count, std::uint64_t /*seed*/) {
      fs::create_directory(folder);
      for (int i = 0; i < count; ++i) {
        fs::create_symlink(folder_.path(hits(particles, i % distinct_events)),
                           folder + "/" + std::to_string(i) + "-hits.csv");
      }
    };
    return file("events-of-" + std::to_string(particles), events, link) + "/*-hits.csv";
  }

  /// Calls `make(path, count, seed)` unless it has been.
  template <class Make>
  std::string file(const std::string& kind, int count, Make make) {
    std::string name = kind + "-" + std::to_string(count);
    if (made_.insert(name).second) make(folder_.path(name), count, seed_);
    return name;
  }

 private:
  static std::uint64_t fresh_seed() {
    const char* const given = std::getenv("SAGITTA_BENCH_SEED");
    return given != nullptr ? std::stoull(given) : std::random_device()();
  }

  ScratchFolder folder_;
  std::uint64_t seed_ = fresh_seed();
  std::set<std::string> made_;
};

struct Case {
  std::string subcommand;
  std::string size;
  std::function<std::string(Inputs&)> arguments;  ///< Outputs go into the folder `out`.
  std::string result;                             ///< A file there that must get lines.
  bool needs_gpu = false;                         ///< It would take minutes without.
};

double children_cpu_ms() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const auto ms = [](timeval time) { return 1e3 * time.tv_sec + 1e-3 * time.tv_usec; };
  return ms(usage.ru_utime) + ms(usage.ru_stime);
}

/// "read 3.10, write 1.20" for what --timing printed.
std::string stages_in(const std::string& messages) {
  std::string stages;
  std::vector<std::string_view> words;
  for (io::Lines lines(messages); lines.next();) {
    io::split_words(lines.text(), words);
    if (words.size() < 3 || words.back() != "ms") continue;
    stages.append(", ").append(words[0]).append(" ").append(words[words.size() - 2]);
  }
  return stages;
}

void time_command(benchmark::State& state, const Case& job, const std::string& backend) {
  static Inputs inputs;
  const std::string out = inputs.folder().path("out");
  const std::string command = fs::read_symlink("/proc/self/exe").parent_path() / "sagitta";
  const std::string line = "cd '" + inputs.folder().path() + "' && exec '" + command + "' " +
                           job.subcommand + " " + job.arguments(inputs) + " --timing --backend " +
                           backend + " >out/printed 2>out/messages";
  const double cpu_before = children_cpu_ms();
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    fs::remove_all(out);
    fs::create_directory(out);
    state.ResumeTiming();
    int status = 0;
    // A child inherits the cores of the thread that starts it.
    command::start_unpinned([&] { status = std::system(line.c_str()); }).join();
    if (status != 0) throw Error(line + " failed: " + io::read_text(out + "/messages"));
  }
  state.counters["cpu_ms"] = {children_cpu_ms() - cpu_before, benchmark::Counter::kAvgIterations};
  state.SetLabel("seed " + std::to_string(inputs.seed()) +
                 stages_in(io::read_text(out + "/messages")));
  const std::string result = io::read_text(out + "/" + job.result);
  if (std::count(result.begin(), result.end(), '\n') < 2) {
    throw Error(job.result + " has nothing beyond its first line");
  }
}

void add_event_cases(std::vector<Case>& cases, const std::string& size, int particles) {
  const auto drawn = [](int count, const Inputs& inputs) {
    return "--particles " + std::to_string(count) + " --seed " + std::to_string(inputs.seed());
  };
  cases.push_back(
      {"simulate", size,
       [=](Inputs& in) { return drawn(particles, in) + " --detector trackml -o out/e"; },
       "e-hits.csv"});
  cases.push_back({"score", size,
                   [=](Inputs& in) {
                     const std::string prefix = in.event("trackml", particles, true);
                     return prefix + " " + prefix + "-tracks.csv --table --plot out/plot";
                   },
                   "plot"});
  cases.push_back({"reconstruct", size,
                   [=](Inputs& in) {
                     return in.hits(particles) +
                            " --detector trackml -o out/tracks --parameters out/fits";
                   },
                   "fits"});
  cases.push_back(
      {"seed", size, [=](Inputs& in) { return in.hits(particles) + " -o out/seeds"; }, "seeds"});
  const int demo_particles = std::max(100, particles * 3000 / usual_particles);
  cases.push_back({"demo", size, [=](Inputs& in) { return drawn(demo_particles, in) + " -o out"; },
                   "event-parameters.csv"});
}

/// A round reconstructs each event some 300 times, so ten times the input is ten small events.
Case tune_case(const std::string& size, int events, int particles) {
  const auto arguments = [=](Inputs& in) {
    std::string prefixes;
    for (int i = 0; i < events; ++i) (prefixes += in.event("trackml", particles, true, i)) += ' ';
    return prefixes + "--detector trackml --rounds 1 -o out/tuned";
  };
  return {"tune", size, arguments, "tuned"};
}

Case many_events_case(const std::string& size, int events, int particles, bool needs_gpu) {
  return {
      "reconstruct", size,
      [=](Inputs& in) { return in.many_hits(events, particles) + " --detector trackml -o out"; },
      std::to_string(events - 1) + "-tracks.csv", needs_gpu};
}

Case file_case(const std::string& subcommand, const std::string& size, int count,
               void (*make)(const std::string&, int, std::uint64_t)) {
  return {subcommand, size,
          [=](Inputs& in) { return in.file(subcommand + size, count, make) + " -o out/rows"; },
          "rows"};
}

std::vector<Case> all_cases() {
  std::vector<Case> cases{tune_case("tiny", 1, 100),
                          tune_case("usual", 1, 1000),
                          tune_case("tenfold", 10, 1000),
                          file_case("resolve", "tiny", 100, save_candidates),
                          file_case("resolve", "usual", 50'000, save_candidates),
                          file_case("resolve", "tenfold", 500'000, save_candidates),
                          file_case("contacts", "tiny", 1000, save_sphere_table),
                          file_case("contacts", "usual", 1'000'000, save_sphere_table),
                          file_case("contacts", "usual-dump", 1'000'000, save_sphere_dump),
                          file_case("contacts", "tenfold", 10'000'000, save_sphere_table),
                          many_events_case("500-tiny-events", 500, 100, false),
                          many_events_case("20-events", 20, usual_particles, false),
                          many_events_case("200-events", 200, usual_particles, true),
                          {"reconstruct", "usual-display",
                           [](Inputs& in) {
                             return in.hits(usual_particles) +
                                    " --detector trackml -o out/tracks --display out/page";
                           },
                           "page"},
                          {"reconstruct", "tpc",
                           [](Inputs& in) {
                             return in.event("tpc", 15'000, false) +
                                    "-hits.csv --detector tpc -o out/tracks --parameters out/fits";
                           },
                           "fits"}};
  add_event_cases(cases, "tiny", 100);
  add_event_cases(cases, "usual", usual_particles);
  add_event_cases(cases, "tenfold", 10 * usual_particles);
  std::stable_sort(cases.begin(), cases.end(),
                   [](const Case& a, const Case& b) { return a.subcommand < b.subcommand; });
  return cases;
}

[[maybe_unused]] const bool registered = [] {
  for (const Case& job : all_cases()) {
    EnabledSpaces::for_each([&job](auto space) {
      using Space = typename decltype(space)::type;
      if (job.needs_gpu && runs_on_host<Space>) return;
      const std::string backend(backend_name<Space>());
      add("command/" + job.subcommand, job.size, backend,
          [=](benchmark::State& state) { time_command(state, job, backend); })
          ->Unit(benchmark::kMillisecond)
          ->Iterations(job.size == "tiny" && job.subcommand != "tune" ? 3 : 1);
    });
  }
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
