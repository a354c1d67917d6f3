#include <sagitta/ambiguity_options.hpp>
#include <sagitta/error.hpp>
#include <string>

namespace sagitta {
namespace {

void require_at_least(const std::string& name, std::int64_t value, int least) {
  if (value >= least) return;
  throw Error(name + " is " + std::to_string(value) + " but must be at least " +
              std::to_string(least));
}

}  // namespace

void check(const AmbiguityOptions& options) {
  require_at_least("min_measurements", options.min_measurements, 0);
  require_at_least("max_shared", options.max_shared, 1);
  require_at_least("max_iterations", options.max_iterations, 0);
  if (options.ties != TieRule::traccc && options.ties != TieRule::acts) {
    throw Error("ties must be TieRule::traccc or TieRule::acts");
  }
}

}  // namespace sagitta
