#include <sagitta/io/detector_file.hpp>

#include "tracking_commands.hpp"

namespace sagitta::command {

void run(const SimulateRequest& request, Session& session) {
  io::Outputs outputs({request.detector});
  io::OutputFile hits = outputs.open(request.prefix + "-hits.csv");
  io::OutputFile truth = outputs.open(request.prefix + "-truth.csv");
  io::OutputFile particles = outputs.open(request.prefix + "-particles.csv");
  io::DetectorFile file = io::load_detector_file(request.detector);
  for (const auto& choose : request.choices) choose(file.simulation);
  const Detector& detector = file.detector;
  session.stopwatch.lap("read");

  const io::SimulatedEvent event = io::simulate(detector, file.simulation);
  session.stopwatch.lap("simulate");

  io::write_hits(hits, event.hits, detector);
  io::write_true_hits(truth, event.truth.hits);
  io::write_particles(particles, event.truth.particles);
  io::commit({&hits, &truth, &particles});
  session.stopwatch.lap("write");
}

}  // namespace sagitta::command
