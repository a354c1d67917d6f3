#include "tracker.hpp"

#include <sagitta/io/text_file.hpp>

namespace sagitta::command {

io::FoundTracks Tracker::reconstruct_file(const std::string& path, const io::HitTable& hits,
                                          const Detector& detector, Stopwatch& stopwatch) {
  try {
    return reconstruct(hits, detector, stopwatch);
  } catch (const ElementError& error) {
    throw io::FileError(path, hits.line.at(error.index()), error.field() + " " + error.problem());
  } catch (const Error& error) {
    throw io::FileError(path, error.what());
  }
}

}  // namespace sagitta::command
