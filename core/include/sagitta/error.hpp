#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace sagitta {

/// What every Sagitta call throws for bad input, impossible options or a passed limit.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One bad element of an input. The message reads "FIELD[INDEX] PROBLEM".
class ElementError : public Error {
 public:
  ElementError(std::string field, std::int64_t index, std::string problem);

  [[nodiscard]] const std::string& field() const { return field_; }
  [[nodiscard]] std::int64_t index() const { return index_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  std::string field_;
  std::int64_t index_;
  std::string problem_;
};

}  // namespace sagitta
