#include <benchmark/benchmark.h>

#include <Kokkos_Core.hpp>

#include "support/harness.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return sagitta::bench::failures() == 0 ? 0 : 1;
}
