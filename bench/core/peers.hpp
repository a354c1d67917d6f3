#pragma once

// The contenders: Sagitta, Kokkos's built-ins and, on CUDA, CUB and Thrust with their scratch
// already allocated. Each offers the jobs that it has.

#include <Kokkos_Sort.hpp>
#include <sagitta/binning.hpp>
#include <sagitta/reduce.hpp>
#include <sagitta/scan.hpp>
#include <sagitta/search.hpp>
#include <sagitta/select.hpp>
#include <sagitta/sort.hpp>
#include <string>
#include <tuple>
#include <utility>

#include "core/inputs.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#endif

namespace sagitta::bench {

struct IsOdd {
  KOKKOS_FUNCTION bool operator()(std::uint32_t value) const { return (value & 1U) != 0; }
};

template <class ExecutionSpace>
struct Ours {
  using Space = ExecutionSpace;
  template <class T>
  using Of = const Array<T, Space>&;
  static std::string name() { return std::string(backend_name<Space>()); }

  Space exec;
  Workspace<Space> work{Space()};

  template <class Key>
  void sort_keys(Array<Key, Space>& keys) {
    sagitta::sort_keys(exec, work, keys);
  }
  template <class Key>
  void sort_pairs(Array<Key, Space>& keys, Array<int, Space>& values) {
    sagitta::sort_pairs(exec, work, keys, values);
  }
  template <class T>
  void exclusive_scan(Of<T> in, Of<T> out) {
    sagitta::exclusive_scan(exec, work, in, out);
  }
  template <class T>
  void sum(Of<T> in, Of<SumOf<T>> result) {
    sagitta::sum(exec, work, in, result.data());
  }
  MinMax<std::uint32_t> min_max(Of<std::uint32_t> in) { return sagitta::min_max(exec, work, in); }
  void select_odd(Of<std::uint32_t> in, Of<std::uint32_t> out, Of<int> count) {
    select_if(exec, work, in, out, IsOdd{}, count.data());
  }
  template <class T>
  void lower_bounds(Of<T> sorted, Of<T> keys, Of<int> positions) {
    sagitta::lower_bounds(exec, work, sorted, keys, positions);
  }
};

template <class T>
struct ScanStep {
  const T* in;
  T* out;
  KOKKOS_FUNCTION void operator()(int i, T& running, bool is_final) const {
    if (is_final) out[i] = running;
    running += in[i];
  }
};

template <class T>
struct SumStep {
  const T* in;
  KOKKOS_FUNCTION void operator()(int i, SumOf<T>& running) const { running += in[i]; }
};

struct MinMaxStep {
  using Reducer = Kokkos::MinMax<std::uint32_t>;
  const std::uint32_t* in;
  KOKKOS_FUNCTION void operator()(int i, Reducer::value_type& range) const {
    range.min_val = min(range.min_val, in[i]);
    range.max_val = max(range.max_val, in[i]);
  }
};

template <class ExecutionSpace>
struct KokkosBuiltIn {
  using Space = ExecutionSpace;
  template <class T>
  using Of = const Array<T, Space>&;
  static std::string name() { return "kokkos-" + Ours<Space>::name(); }

  Space exec;

  template <class Key>
  void sort_keys(Array<Key, Space>& keys) {
    Kokkos::sort(keys);
  }
#if SAGITTA_KOKKOS_SORTS_BY_KEY
  template <class Key>
  void sort_pairs(Array<Key, Space>& keys, Array<int, Space>& values) {
    Kokkos::Experimental::sort_by_key(exec, keys, values);
  }
#endif
  template <class T>
  void exclusive_scan(Of<T> in, Of<T> out) {
    Kokkos::parallel_scan(Kokkos::RangePolicy<Space>(exec, 0, in.size()),
                          ScanStep<T>{in.data(), out.data()});
  }
  template <class T>
  void sum(Of<T> in, Of<SumOf<T>> result) {
    Kokkos::parallel_reduce(Kokkos::RangePolicy<Space>(exec, 0, in.size()), SumStep<T>{in.data()},
                            Kokkos::subview(result, 0));
  }
  MinMax<std::uint32_t> min_max(Of<std::uint32_t> in) {
    MinMaxStep::Reducer::value_type range;
    Kokkos::parallel_reduce(Kokkos::RangePolicy<Space>(exec, 0, in.size()), MinMaxStep{in.data()},
                            MinMaxStep::Reducer(range));
    return {range.min_val, range.max_val};
  }
};

#ifdef KOKKOS_ENABLE_CUDA

class Cub {
 public:
  using Space = Kokkos::Cuda;
  template <class T>
  using Of = const Array<T, Space>&;
  static std::string name() { return "cub"; }

  Space exec;

  // CUB sorts from one array to another, so the caller's handles are swapped with spare ones.
  template <class Key>
  void sort_keys(Array<Key, Space>& keys) {
    Array<Key, Space>& sorted = spare_like(keys);
    run([&](void* memory, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortKeys(memory, bytes, keys.data(), sorted.data(), size(keys),
                                            0, 8 * sizeof(Key), exec.cuda_stream());
    });
    std::swap(keys, sorted);
  }
  template <class Key>
  void sort_pairs(Array<Key, Space>& keys, Array<int, Space>& values) {
    Array<Key, Space>& sorted = spare_like(keys);
    Array<int, Space>& moved = spare_like(values);
    run([&](void* memory, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(memory, bytes, keys.data(), sorted.data(),
                                             values.data(), moved.data(), size(keys), 0,
                                             8 * sizeof(Key), exec.cuda_stream());
    });
    std::swap(keys, sorted);
    std::swap(values, moved);
  }
  template <class T>
  void exclusive_scan(Of<T> in, Of<T> out) {
    run([&](void* memory, std::size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(memory, bytes, in.data(), out.data(), size(in),
                                           exec.cuda_stream());
    });
  }
  template <class T>
  void sum(Of<T> in, Of<SumOf<T>> result) {
    run([&](void* memory, std::size_t& bytes) {
      return cub::DeviceReduce::Sum(memory, bytes, in.data(), result.data(), size(in),
                                    exec.cuda_stream());
    });
  }
  void select_odd(Of<std::uint32_t> in, Of<std::uint32_t> out, Of<int> count) {
    run([&](void* memory, std::size_t& bytes) {
      return cub::DeviceSelect::If(memory, bytes, in.data(), out.data(), count.data(), size(in),
                                   IsOdd{}, exec.cuda_stream());
    });
  }

 private:
  template <class View>
  static int size(const View& view) {
    return static_cast<int>(view.size());
  }

  template <class View>
  View& spare_like(const View& view) {
    View& spare = std::get<View>(spares_);
    if (spare.size() != view.size()) spare = View("bench::spare", view.size());
    return spare;
  }

  template <class Call>
  void run(Call call) {
    std::size_t bytes = memory_.size();
    if (bytes == 0) {
      call(nullptr, bytes);
      memory_ = Array<char, Space>("bench::cub", bytes);
    }
    if (call(memory_.data(), bytes) != cudaSuccess) throw Error("CUB reports a failure");
  }

  Array<char, Space> memory_;
  std::tuple<Array<int, Space>, Array<std::uint32_t, Space>, Array<std::uint64_t, Space>,
             Array<float, Space>>
      spares_;
};

struct Thrust {
  using Space = Kokkos::Cuda;
  static std::string name() { return "thrust"; }

  Space exec;

  template <class T>
  void lower_bounds(Cub::Of<T> sorted, Cub::Of<T> keys, Cub::Of<int> positions) {
    thrust::lower_bound(thrust::cuda::par_nosync.on(exec.cuda_stream()), sorted.data(),
                        sorted.data() + sorted.size(), keys.data(), keys.data() + keys.size(),
                        positions.data());
  }
};

#endif

}  // namespace sagitta::bench
