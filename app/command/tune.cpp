#include <fmt/format.h>

#include <sagitta/io/detector_file.hpp>

#include "tracker.hpp"
#include "tracking_commands.hpp"

namespace sagitta::command {

void run(const TuneRequest& request, Session& session) {
  std::vector<std::string> inputs{request.detector};
  for (const std::string& prefix : request.prefixes) {
    for (const char* kind : {"hits", "truth", "particles"})
      inputs.push_back(io::event_file(prefix, kind));
  }
  io::Outputs outputs(inputs);
  io::OutputFile output = outputs.open(request.output);
  const io::DetectorFile file = io::load_detector_file(request.detector);
  std::vector<io::LabelledEvent> events;
  for (const std::string& prefix : request.prefixes) {
    events.push_back(
        {io::read_hits(io::event_file(prefix, "hits"), file.detector),
         io::read_truth(io::event_file(prefix, "truth"), io::event_file(prefix, "particles"))});
  }
  session.stopwatch.lap("read");

  const auto tracker = make_tracker(session);
  const auto reconstruct = [&](std::size_t event, const Detector& detector) {
    session.stopwatch.lap("score");
    return tracker->reconstruct_file(io::event_file(request.prefixes[event], "hits"),
                                     events[event].hits, detector, session.stopwatch);
  };
  const auto show = [](int round, const io::TuningFigures& figures) {
    fmt::print(stderr, "round {}: trackml_score {:.4f}, fake_rate {:.4f}, work {:.1f}\n", round,
               figures.trackml_score, figures.fake_rate, figures.work);
  };
  output.write(file.text_without_tuned_passes +
               io::tune_passes(file.detector, events, request.options, reconstruct, show));
  io::commit({&output});
  session.stopwatch.lap("write");
}

}  // namespace sagitta::command
