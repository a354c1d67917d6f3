#pragma once

#include <sagitta/hits.hpp>
#include <sagitta/io/hits.hpp>
#include <sagitta/transfer.hpp>

namespace sagitta::test {

template <class Space>
struct DeviceHits {
  template <class T>
  using Column = Kokkos::View<T*, typename Space::memory_space>;
  Column<float> x, y, z;
  Column<int> layer;

  DeviceHits(const Space& exec, const io::HitTable& table)
      : x(to_device(exec, table.x)),
        y(to_device(exec, table.y)),
        z(to_device(exec, table.z)),
        layer(to_device(exec, table.layer)) {}

  operator Hits<Space>() const { return {x, y, z, layer}; }
};

}  // namespace sagitta::test
