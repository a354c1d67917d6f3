#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <sagitta/io/detector_file.hpp>
#include <sagitta/io/display.hpp>
#include <sagitta/io/event.hpp>
#include <sagitta/io/text_file.hpp>

#include "event_log.hpp"
#include "threads.hpp"
#include "tracker.hpp"
#include "tracking_commands.hpp"

namespace sagitta::command {
namespace {

namespace fs = std::filesystem;

constexpr int max_instances = 1024;

/// "data/event7-hits.csv.gz" gives "event7".
std::string event_name(const std::string& hits_path) {
  std::string name = fs::path(hits_path).filename();
  for (const std::string_view ending : {".gz", ".csv", ".tsv", ".txt", "-hits"}) {
    if (io::lower_case(name).ends_with(ending)) name.resize(name.size() - ending.size());
  }
  return name;
}

/// The value of an output option: one file, or a folder with a file for each event.
class Destination {
 public:
  Destination(std::string path, std::string suffix, bool several_events)
      : path_(std::move(path)), suffix_(std::move(suffix)) {
    std::error_code ignored;
    is_folder_ = !path_.empty() &&
                 (several_events || path_.ends_with('/') || fs::is_directory(path_, ignored));
    if (is_folder_) make_folder(path_);
  }

  /// Empty if the option was not given.
  [[nodiscard]] std::string file(const std::string& event) const {
    return is_folder_ ? (fs::path(path_) / (event + suffix_)).string() : path_;
  }

 private:
  std::string path_;
  std::string suffix_;
  bool is_folder_;
};

std::vector<std::string> inputs_of(const ReconstructRequest& request) {
  std::vector<std::string> inputs = request.hits;
  inputs.push_back(request.detector);
  return inputs;
}

/// Nothing for what is not a regular file.
std::optional<fs::file_time_type> time_of_writing(const std::string& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return std::nullopt;
  return fs::last_write_time(path, error);
}

/// Each thread takes an event from its file to its outputs, so that the stages of different events
/// overlap, and memory holds no more events than there are threads.
class Reconstruction {
 public:
  Reconstruction(const ReconstructRequest& request, Session& session)
      : request_(request),
        session_(session),
        detector_(io::load_detector(request.detector)),
        outputs_(inputs_of(request)),
        tracks_(request.output, "-tracks.csv", request.hits.size() > 1),
        parameters_(request.parameters, "-parameters.csv", request.hits.size() > 1),
        display_(request.display, "-display.html", request.hits.size() > 1) {
    for (std::size_t event = 0; event < request.hits.size(); ++event) {
      first_of_name_.emplace(event_name(request.hits[event]), event);
    }
    session.stopwatch.lap("read");
  }

  [[nodiscard]] bool is_done(std::size_t event) const {
    const std::string name = event_name(request_.hits[event]);
    const auto hits = time_of_writing(request_.hits[event]);
    if (!hits || first_of_name_.at(name) != event) return false;
    const auto inputs = std::max(hits, time_of_writing(request_.detector));
    return std::ranges::all_of(std::array{&tracks_, &parameters_, &display_}, [&](const auto* to) {
      return to->file(name).empty() || time_of_writing(to->file(name)) > inputs;
    });
  }

  void process_all(const std::vector<std::size_t>& events, EventLog& log) {
    if (events.empty()) return;
    if (events.size() > 1) tracker_ = make_tracker(session_, events.size(), request_.instances);
    for_each_on_threads(events.size(), tracker_ ? tracker_->threads() : 1, [&](std::size_t i) {
      std::string failure;
      try {
        process(events[i]);
      } catch (const Error& error) {
        failure = error.what();
      } catch (const std::exception& error) {
        failure = request_.hits[events[i]] + ": " + describe(error);
      }
      log.record(events[i], failure);
    });
  }

 private:
  /// Null if the option was not given.
  std::unique_ptr<io::OutputFile> open(const Destination& destination, const std::string& name) {
    const std::string file = destination.file(name);
    if (file.empty()) return nullptr;
    const std::lock_guard lock(mutex_);
    return std::make_unique<io::OutputFile>(outputs_.open(file));
  }

  void process(std::size_t event) {
    Stopwatch stopwatch;
    const std::string& path = request_.hits[event];
    const std::string name = event_name(path);
    if (const std::size_t first = first_of_name_.at(name); first != event) {
      throw io::FileError(path, "its outputs would overwrite those of " + request_.hits[first]);
    }
    const auto tracks_file = open(tracks_, name);
    const auto parameters_file = open(parameters_, name);
    const auto display_file = open(display_, name);
    const io::HitTable hits = io::read_hits(path, detector_);
    stopwatch.lap("read");

    if (!tracker_) {  // a lone event, whose mistakes are reported without waiting for a GPU to
                      // start
      session_.stopwatch.absorb(stopwatch);
      tracker_ = make_tracker(session_);
      stopwatch = {};
    }
    const io::FoundTracks found = tracker_->reconstruct_file(path, hits, detector_, stopwatch);

    io::write_tracks(*tracks_file, hits, found.labels);
    if (parameters_file) io::write_parameters(*parameters_file, found.fits);
    if (display_file) display_file->write(io::display_page(detector_, hits, found.labels, name));
    io::commit({tracks_file.get(), parameters_file.get(), display_file.get()});
    stopwatch.lap("write");
    const std::lock_guard lock(mutex_);
    session_.stopwatch.absorb(stopwatch);
  }

  const ReconstructRequest& request_;
  Session& session_;
  Detector detector_;
  io::Outputs outputs_;
  Destination tracks_;
  Destination parameters_;
  Destination display_;
  std::map<std::string, std::size_t> first_of_name_;
  std::unique_ptr<TrackerPool> tracker_;
  std::mutex mutex_;  // for outputs_ and the session's stopwatch
};

std::string job_of(const ReconstructRequest& request) {
  std::error_code ignored;
  return fmt::format("{}\n{}\n{}\n{}\n{}", fs::current_path(ignored).string(),
                     fmt::join(inputs_of(request), "\n"), request.output, request.parameters,
                     request.display);
}

}  // namespace

void run(const ReconstructRequest& request, Session& session) {
  if (request.instances < 0 || request.instances > max_instances) {
    throw Error(fmt::format("--instances must be from 0 to {}", max_instances));
  }
  const Ranks ranks(job_of(request));
  const std::size_t total = request.hits.size();
  std::optional<EventLog> log;
  std::string trouble;
  try {
    Reconstruction reconstruction(request, session);
    std::vector<std::size_t> mine;
    for (std::size_t event = ranks.rank(); event < total; event += ranks.size()) {
      if (!request.skip_done || !reconstruction.is_done(event)) mine.push_back(event);
    }
    reconstruction.process_all(mine, log.emplace(ranks, mine, total));
  } catch (const std::exception& error) {
    trouble = describe(error);  // the other ranks must hear of it, or they would wait for ever
  }
  if (!log) log.emplace(ranks, std::vector<std::size_t>(), total);
  log->finish(trouble);
}

}  // namespace sagitta::command
