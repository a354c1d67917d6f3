find_package(benchmark REQUIRED)

set(SAGITTA_BENCH_FILES "*.cpp" CACHE STRING "Globs of the benchmark files to build")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${SAGITTA_BENCH_FILES} support/*.cpp)
add_executable(sagitta_bench ${sources})
target_include_directories(sagitta_bench PRIVATE .)
target_link_libraries(sagitta_bench PRIVATE
  sagitta sagitta_reference sagitta_io benchmark::benchmark)
sagitta_enable_warnings(sagitta_bench)
