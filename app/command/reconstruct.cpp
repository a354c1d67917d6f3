#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <sagitta/io/detector_file.hpp>
#include <sagitta/io/display.hpp>
#include <sagitta/io/event.hpp>
#include <sagitta/io/text_file.hpp>

#include "tracker.hpp"
#include "tracking_commands.hpp"

namespace sagitta::command {
namespace {

namespace fs = std::filesystem;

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

  /// Null if the option was not given.
  [[nodiscard]] std::unique_ptr<io::OutputFile> open(io::Outputs& outputs,
                                                     const std::string& event) const {
    if (path_.empty()) return nullptr;
    const std::string file = is_folder_ ? (fs::path(path_) / (event + suffix_)).string() : path_;
    return std::make_unique<io::OutputFile>(outputs.open(file));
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

class Reconstruction {
 public:
  Reconstruction(const ReconstructRequest& request, Session& session)
      : session_(session),
        detector_(io::load_detector(request.detector)),
        outputs_(inputs_of(request)),
        tracks_(request.output, "-tracks.csv", request.hits.size() > 1),
        parameters_(request.parameters, "-parameters.csv", request.hits.size() > 1),
        display_(request.display, "-display.html", request.hits.size() > 1) {
    session.stopwatch.lap("read");
  }

  void process(const std::string& path) {
    const std::string event = event_name(path);
    const auto tracks_file = tracks_.open(outputs_, event);
    const auto parameters_file = parameters_.open(outputs_, event);
    const auto display_file = display_.open(outputs_, event);
    const io::HitTable hits = io::read_hits(path, detector_);
    session_.stopwatch.lap("read");

    const io::FoundTracks found = find_tracks(path, hits);

    io::write_tracks(*tracks_file, hits, found.labels);
    if (parameters_file) io::write_parameters(*parameters_file, found.fits);
    if (display_file) display_file->write(io::display_page(detector_, hits, found.labels, event));
    io::commit({tracks_file.get(), parameters_file.get(), display_file.get()});
    session_.stopwatch.lap("write");
  }

 private:
  io::FoundTracks find_tracks(const std::string& path, const io::HitTable& hits) {
    if (!tracker_) tracker_ = make_tracker(session_);
    return tracker_->reconstruct_file(path, hits, detector_, session_.stopwatch);
  }

  Session& session_;
  Detector detector_;
  io::Outputs outputs_;
  Destination tracks_;
  Destination parameters_;
  Destination display_;
  std::unique_ptr<Tracker> tracker_;
};

}  // namespace

void run(const ReconstructRequest& request, Session& session) {
  Reconstruction reconstruction(request, session);
  if (request.hits.size() == 1) return reconstruction.process(request.hits.front());

  int failures = 0;
  for (const std::string& path : request.hits) {
    try {
      reconstruction.process(path);
    } catch (const io::FileError& error) {
      report(error);
      ++failures;
    }
  }
  if (failures > 0)
    throw Error(fmt::format("{} of {} events failed", failures, request.hits.size()));
}

}  // namespace sagitta::command
