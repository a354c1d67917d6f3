#pragma once

#include <cstdint>
#include <exception>
#include <sagitta/buffer.hpp>
#include <sagitta/contact_options.hpp>
#include <sagitta/error.hpp>
#include <string>

namespace sagitta::detail {

/// Sizes `result` for `each` elements a pair, or throws an Error with the size needed.
template <class T, class Space>
void make_room(const char* label, Buffer<T, Space>& result, std::int64_t pairs, int each,
               const ContactOptions& options) {
  const auto refusal = [&](const std::string& cause) {
    return Error("storing " + std::to_string(pairs) + " pairs takes " +
                 std::to_string(pairs * each * sizeof(T)) + " bytes, and " + cause);
  };
  if (pairs > options.max_pairs) throw refusal("max_pairs is " + std::to_string(options.max_pairs));
  try {
    result.resize(label, pairs * each);
  } catch (const std::exception&) {
    throw refusal("there is not that much memory");
  }
}

}  // namespace sagitta::detail
