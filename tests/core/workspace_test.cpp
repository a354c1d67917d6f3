#include <sagitta/buffer.hpp>
#include <sagitta/launch.hpp>
#include <sagitta/span.hpp>

#include "support/backends.hpp"
#include "support/tool_probe.hpp"

namespace sagitta {
namespace {

SAGITTA_BACKEND_SUITE(WorkspaceTest);

struct Number {
  int* values;
  int first;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { values[i] = first + static_cast<int>(i); }
};

TYPED_TEST(WorkspaceTest, KeepsEarlierArraysWhileItGrows) {
  Scratch scratch(this->exec, this->work);
  int* small = scratch.template take<int>(3);
  detail::for_each_index("test", this->exec, 3, Number{small, 7});
  {
    Scratch nested(this->exec, this->work);
    detail::for_each_index("test", this->exec, 9999, Number{nested.template take<int>(9999), 0});
  }
  EXPECT_EQ(to_host(this->exec, small, 3), (std::vector{7, 8, 9}));
}

TYPED_TEST(WorkspaceTest, HoldsThePeakOfNestedFramesAndNoMore) {
  for (int call = 0; call < 3; ++call) {
    {
      Scratch scratch(this->exec, this->work);
      std::ignore = scratch.template take<char>(1024);
      for (const int bytes : {2048, 512}) {
        Scratch nested(this->exec, this->work);
        std::ignore = nested.template take<char>(bytes);
      }
    }
    EXPECT_EQ(this->work.capacity(), 3072U);
  }
}

TEST(HostWorkspace, GrowsInSightOfToolsWithoutWaitingForOtherInstances) {
  const Kokkos::DefaultHostExecutionSpace exec;
  Workspace work(exec);
  const test::ToolEvents seen = test::watch([&] {
    for (const int bytes : {1000, 100'000}) {
      Scratch scratch(exec, work);
      std::ignore = scratch.take<char>(bytes);
    }
  });
  EXPECT_EQ(seen.allocations, std::vector<std::string>(4, "sagitta::workspace"));
  EXPECT_TRUE(seen.global_fences.empty());
}

TYPED_TEST(WorkspaceTest, BufferKeepsItsMemoryWhenItShrinks) {
  Buffer<int, TypeParam> buffer;
  buffer.resize("test", 100);
  const int* memory = buffer.data();
  buffer.resize("test", 2);
  const Span<const int, TypeParam> span = buffer.view();
  EXPECT_EQ(span.data(), memory);
  EXPECT_EQ(span.size(), 2);
}

}  // namespace
}  // namespace sagitta
