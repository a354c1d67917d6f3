#pragma once

#include <sagitta/kokkos_versions.hpp>

namespace sagitta::detail {

/// Calls `fill()`. If that throws, `result` is emptied, once no queued kernel can write to it.
template <class Space, class Result, class Fill>
void fill_or_leave_empty(const Space& exec, Result& result, Fill fill) {
  try {
    fill();
  } catch (...) {
    wait_for(exec, "sagitta::abandon");
    result = {};
    throw;
  }
}

}  // namespace sagitta::detail
