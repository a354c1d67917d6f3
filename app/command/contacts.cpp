#include "contacts.hpp"

#include <sagitta/error.hpp>
#include <sagitta/io/output_file.hpp>

namespace sagitta::command {
namespace {

template <class T>
SortedPairs read_and_search(const ContactsRequest& request, Session& session) {
  ContactOptions options = request.options;
  options.periodic = request.file.periodic.value_or(options.periodic);
  check<T>(options);
  if (request.file.dimensions == 2 && options.periodic[2] != 0) {
    throw Error("the periodic side along z must be 0 with --dimensions 2");
  }
  const io::SphereTable<T> spheres = io::read_spheres<T>(request.spheres, request.file);
  session.stopwatch.lap("read");
  options.periodic = spheres.periodic;
  return sorted_pairs(spheres, options, session);
}

}  // namespace

void run(const ContactsRequest& request, Session& session) {
  io::Outputs outputs({request.spheres});
  io::OutputFile file = outputs.open(request.output);
  const SortedPairs pairs = request.precision == "float"
                                ? read_and_search<float>(request, session)
                                : read_and_search<double>(request, session);
  file.write("i,j\n");
  for (int i = 0; i + 1 < std::ssize(pairs.offsets); ++i) {
    for (auto k = pairs.offsets[i]; k < pairs.offsets[i + 1]; ++k) {
      file.write_row(i, pairs.neighbours[k]);
    }
  }
  io::commit({&file});
  session.stopwatch.lap("write");
}

}  // namespace sagitta::command
