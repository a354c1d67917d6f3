#pragma once

#include <cstdint>
#include <sagitta/contact_options.hpp>
#include <sagitta/io/spheres.hpp>
#include <string>
#include <vector>

#include "session.hpp"

namespace sagitta::command {

struct ContactsRequest {
  std::string spheres;
  std::string output;
  std::string precision = "double";
  io::SphereFileOptions file;
  ContactOptions options;
};

void run(const ContactsRequest& request, Session& session);

/// Half neighbour lists, which hold the pairs in ascending order.
struct SortedPairs {
  std::vector<std::int64_t> offsets;
  std::vector<int> neighbours;
};

template <class T>
SortedPairs sorted_pairs(const io::SphereTable<T>& spheres, const ContactOptions& options,
                         Session& session);

}  // namespace sagitta::command
