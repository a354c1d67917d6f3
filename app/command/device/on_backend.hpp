#pragma once

#include <sagitta/spaces.hpp>

#include "session.hpp"

namespace sagitta::command {

/// Starts Kokkos and calls `visit(exec)` with an instance of the session's back end.
template <class Visit>
void on_backend(Session& session, Visit visit) {
  start_kokkos(session);
  EnabledSpaces::for_each([&](auto space) {
    using Space = typename decltype(space)::type;
    if (backend_name<Space>() == session.backend) visit(Space());
  });
}

}  // namespace sagitta::command
