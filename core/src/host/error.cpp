#include <sagitta/error.hpp>
#include <utility>

namespace sagitta {

ElementError::ElementError(std::string field, std::int64_t index, std::string problem)
    : Error(field + "[" + std::to_string(index) + "] " + problem),
      field_(std::move(field)),
      index_(index),
      problem_(std::move(problem)) {}

}  // namespace sagitta
