#include "contacts.hpp"

#include <sagitta/contacts.hpp>
#include <sagitta/transfer.hpp>

#include "device/on_backend.hpp"

namespace sagitta::command {
namespace {

template <class Space, class T>
SortedPairs search(const Space& exec, const io::SphereTable<T>& spheres,
                   const ContactOptions& options, Stopwatch& stopwatch) {
  Workspace work(exec);
  const auto rows = to_device(exec, spheres.rows);
  const auto column = [&](int k) {
    const auto* first = reinterpret_cast<const T*>(rows.data());
    return Span<const T, Space>(spheres.rows.empty() ? first : first + k, std::ssize(rows), 4);
  };
  stopwatch.lap("transfer");
  const auto lists =
      find_contacts(exec, work, Spheres{Columns{column(0), column(1), column(2)}, column(3)},
                    options, Listing::half);
  stopwatch.lap("search");
  return {to_host(exec, lists.offsets), to_host(exec, lists.items)};
}

}  // namespace

template <class T>
SortedPairs sorted_pairs(const io::SphereTable<T>& spheres, const ContactOptions& options,
                         Session& session) {
  SortedPairs pairs;
  on_backend(session,
             [&](const auto& exec) { pairs = search(exec, spheres, options, session.stopwatch); });
  session.stopwatch.lap("transfer");
  return pairs;
}

template SortedPairs sorted_pairs(const io::SphereTable<float>&, const ContactOptions&, Session&);
template SortedPairs sorted_pairs(const io::SphereTable<double>&, const ContactOptions&, Session&);

}  // namespace sagitta::command
