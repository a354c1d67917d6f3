#include <sagitta/binning.hpp>
#include <sagitta/jagged.hpp>
#include <sagitta/reduce.hpp>
#include <sagitta/scan.hpp>
#include <sagitta/search.hpp>
#include <sagitta/select.hpp>
#include <sagitta/sort.hpp>
#include <thread>

#include "core/arrays.hpp"
#include "support/backends.hpp"
#include "support/tool_probe.hpp"

namespace sagitta {
namespace {

SAGITTA_BACKEND_SUITE(ToolProbeTest);
SAGITTA_BACKEND_SUITE(InstanceTest);

TYPED_TEST(ToolProbeTest, SeesADeliberateAllocation) {
  Buffer<int, TypeParam> buffer;
  const test::ToolEvents seen = test::watch([&] { buffer.resize("deliberate", 5); });
  EXPECT_EQ(seen.allocations, std::vector<std::string>{"deliberate"});
  EXPECT_FALSE(test::stays_local(seen));
}

TYPED_TEST(ToolProbeTest, TellsAGlobalFenceFromAnInstances) {
  if (!test::tools_see_fences) GTEST_SKIP() << "this Kokkos reports no fences";
  EXPECT_FALSE(test::stays_local(test::watch([] { Kokkos::fence(); })));
  const test::ToolEvents seen = test::watch([&] { this->exec.fence(); });
  EXPECT_TRUE(test::stays_local(seen));
  EXPECT_EQ(seen.instance_fences.size(), 1U);
}

struct IsOdd {
  KOKKOS_FUNCTION bool operator()(std::int64_t value) const { return value % 2 != 0; }
};

struct ItselfAlone {
  KOKKOS_FUNCTION void operator()(std::int64_t i, Emit<int>& emit) const {
    emit(static_cast<int>(i));
  }
};

/// Every primitive, on arrays that it keeps.
template <class Space>
class Primitives {
 public:
  Primitives(const Space& exec, int size)
      : exec_(exec),
        input_(to_device(exec, test::random_numbers<int>(size, 1))),
        keys_(to_device(exec, std::vector<int>(size))),
        out_(to_device(exec, std::vector<int>(size))),
        offsets_(to_device(exec, std::vector<int>(size))),
        floats_(to_device(exec, std::vector<float>(size))),
        sum_(to_device(exec, std::vector<std::int64_t>(1))) {}

  void queue() {
    exclusive_scan(exec_, work_, input_, keys_);
    inclusive_scan(exec_, work_, floats_);
    sort_keys(exec_, work_, floats_);
    select_if(exec_, work_, keys_, out_, IsOdd{}, nullptr);
    sort_pairs(exec_, work_, keys_, out_);
    lower_bounds(exec_, work_, keys_, input_, out_);
    bin_by_key(exec_, work_, out_, keys_, offsets_);
    sum(exec_, work_, offsets_, sum_.data());
  }

  static constexpr std::size_t waiting_calls = 4;
  void wait_for_results() {
    const int lists = min_max(exec_, work_, out_).max + 1;
    group_by_key(exec_, work_, out_, input_, lists, lists_);
    build_lists(exec_, work_, lists, ItselfAlone{}, lists_);
    check_offsets(exec_, work_, lists_.offsets, lists);
  }

  [[nodiscard]] std::vector<int> result() const { return to_host(exec_, keys_); }

 private:
  template <class T>
  using Array = Kokkos::View<T*, typename Space::memory_space>;
  Space exec_;
  Array<int> input_, keys_, out_, offsets_;
  Array<float> floats_;
  Array<std::int64_t> sum_;
  Jagged<int, Space> lists_;
  Workspace<Space> work_{exec_};  // last, so that it waits before the arrays go
};

TYPED_TEST(InstanceTest, WarmCallsAllocateNothingAndWaitOnlyForResults) {
  for (const int size : {1000, 20'000, 400'000}) {
    Primitives primitives(this->exec, size);
    primitives.queue();
    primitives.wait_for_results();

    const test::ToolEvents queued = test::watch([&] { primitives.queue(); });
    EXPECT_TRUE(test::stays_local(queued));
    EXPECT_EQ(queued.instance_fences, std::vector<std::string>{});
    const test::ToolEvents awaited = test::watch([&] { primitives.wait_for_results(); });
    EXPECT_TRUE(test::stays_local(awaited));
    EXPECT_EQ(awaited.instance_fences.size(),
              test::tools_see_fences ? primitives.waiting_calls : 0);
  }
}

TYPED_TEST(InstanceTest, TwoHostThreadsGetTheResultOfOne) {
  constexpr int size = 200'000;
  Primitives alone(this->exec, size);
  alone.queue();
  const std::vector<int> expected = alone.result();

  const auto repeat = [&](const TypeParam& instance) {
    Primitives primitives(instance, size);
    for (int round = 0; round < 5; ++round) {
      primitives.queue();
      EXPECT_TRUE(test::same_bits(primitives.result(), expected));
    }
  };
  const std::vector<TypeParam> instances = detail::two_instances(this->exec);
  std::thread other(repeat, instances[1]);
  repeat(instances[0]);
  other.join();
}

}  // namespace
}  // namespace sagitta
