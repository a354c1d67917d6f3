#include <sagitta/io/detector_file.hpp>

#include "tracking_commands.hpp"

namespace sagitta::command {

void run(const SimulateRequest& request, Session& session) {
  io::Outputs outputs({request.detector});
  io::OutputFile hits = outputs.open(request.prefix + "-hits.csv");
  io::OutputFile truth = outputs.open(request.prefix + "-truth.csv");
  io::OutputFile particles = outputs.open(request.prefix + "-particles.csv");
  const Detector detector = io::load_detector(request.detector);
  session.stopwatch.lap("read");

  const io::SimulatedEvent event = io::simulate(detector, request.options);
  session.stopwatch.lap("simulate");

  io::write_hits(hits, event.hits, detector);
  io::write_true_hits(truth, event.truth.hits);
  io::write_particles(particles, event.truth.particles);
  io::commit({&hits, &truth, &particles});
  session.stopwatch.lap("write");
}

}  // namespace sagitta::command
