#pragma once

#include <sagitta/detector.hpp>
#include <sagitta/io/hits.hpp>
#include <span>
#include <string>

namespace sagitta::io {

/// A page with x-y and r-z views of an event, which needs no other file.
/// `labels` has each hit's track, or 0.
std::string display_page(const Detector& detector, const HitTable& hits,
                         std::span<const int> labels, const std::string& title);

}  // namespace sagitta::io
