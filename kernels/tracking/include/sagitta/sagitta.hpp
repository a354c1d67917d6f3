#pragma once

// All of Sagitta. A file that needs one algorithm compiles sooner with that header alone.

#include <sagitta/ambiguity.hpp>
#include <sagitta/ambiguity_options.hpp>
#include <sagitta/atomic.hpp>
#include <sagitta/binning.hpp>
#include <sagitta/buffer.hpp>
#include <sagitta/chain_options.hpp>
#include <sagitta/chains.hpp>
#include <sagitta/detector.hpp>
#include <sagitta/error.hpp>
#include <sagitta/fitting.hpp>
#include <sagitta/hits.hpp>
#include <sagitta/jagged.hpp>
#include <sagitta/kokkos_versions.hpp>
#include <sagitta/launch.hpp>
#include <sagitta/math.hpp>
#include <sagitta/multiply.hpp>
#include <sagitta/random.hpp>
#include <sagitta/reduce.hpp>
#include <sagitta/scalar.hpp>
#include <sagitta/scan.hpp>
#include <sagitta/search.hpp>
#include <sagitta/seed_cuts.hpp>
#include <sagitta/seeding.hpp>
#include <sagitta/seeding_options.hpp>
#include <sagitta/select.hpp>
#include <sagitta/sort.hpp>
#include <sagitta/spaces.hpp>
#include <sagitta/span.hpp>
#include <sagitta/track_fit.hpp>
#include <sagitta/tracking.hpp>
#include <sagitta/transfer.hpp>
#include <sagitta/workspace.hpp>
