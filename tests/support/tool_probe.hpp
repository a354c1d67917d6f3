#pragma once

// Watches Kokkos through its tool callbacks. Warm a call up, then:
//
//   const test::ToolEvents seen = test::watch([&] { find_things(exec, work, input, result); });
//   EXPECT_TRUE(test::stays_local(seen));
//   EXPECT_LE(seen.instance_fences.size(), 1U);

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <mutex>
#include <sagitta/kokkos_versions.hpp>
#include <string>
#include <utility>
#include <vector>

namespace sagitta::test {

/// Kokkos 3 tells tools of no fence, so a test of fences skips there.
inline constexpr bool tools_see_fences = detail::kokkos_has_independent_instances;

/// The labels of what happened, on any host thread.
struct ToolEvents {
  std::vector<std::string> allocations;
  std::vector<std::string> global_fences;
  std::vector<std::string> instance_fences;
};

/// Records events while it lives, in place of any loaded tool. One may live at a time.
class ToolProbe {
 public:
  ToolProbe() {
    take();
    Kokkos::Tools::Experimental::set_allocate_data_callback(on_allocation);
    Kokkos::Tools::Experimental::set_begin_fence_callback(on_fence);
  }
  ToolProbe(const ToolProbe&) = delete;
  ToolProbe& operator=(const ToolProbe&) = delete;
  ~ToolProbe() { Kokkos::Tools::Experimental::set_callbacks(earlier_); }

  /// The events since the last call.
  static ToolEvents take() {
    const std::lock_guard lock(mutex);
    return std::exchange(events, {});
  }

 private:
  static void on_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* label,
                            const void* /*memory*/, std::uint64_t bytes) {
    if (bytes == 0) return;  // every CUDA team launch reports its empty level-1 scratch
    const std::lock_guard lock(mutex);
    events.allocations.emplace_back(label);
  }

  /// The low 17 bits number the instance. All zeros and all ones stand for the whole device.
  static void on_fence(const char* label, std::uint32_t device, std::uint64_t* /*handle*/) {
    constexpr std::uint32_t instance_bits = (1U << 17) - 1;
    const bool global = (device & instance_bits) == 0 || (device & instance_bits) == instance_bits;
    const std::lock_guard lock(mutex);
    (global ? events.global_fences : events.instance_fences).emplace_back(label);
  }

  static inline std::mutex mutex;
  static inline ToolEvents events;
  Kokkos::Tools::Experimental::EventSet earlier_ = Kokkos::Tools::Experimental::get_callbacks();
};

/// What `call()` makes Kokkos do.
template <class Call>
ToolEvents watch(Call call) {
  const ToolProbe probe;
  call();
  return ToolProbe::take();
}

/// Passes if nothing was allocated and no fence was global.
inline testing::AssertionResult stays_local(const ToolEvents& seen) {
  if (seen.allocations.empty() && seen.global_fences.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "allocations " << testing::PrintToString(seen.allocations) << ", global fences "
         << testing::PrintToString(seen.global_fences);
}

}  // namespace sagitta::test
