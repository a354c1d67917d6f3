#pragma once

// gzip by libdeflate, which takes whole blocks and is about three times as fast as zlib.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace sagitta::io {

/// `text` as one gzip member. A file of several members reads as their texts in a row.
std::string gzip_member(std::string_view text);

/// The contents of a sound gzip file of the usual kinds: one member, or many small ones. Nothing
/// for any other bytes, or for more than `max_bytes` of contents.
std::optional<std::string> gunzip_at_once(std::string_view packed, std::size_t max_bytes);

}  // namespace sagitta::io
