find_package(benchmark REQUIRED)

set(SAGITTA_BENCH_FILES "*.cpp" CACHE STRING "Globs of the benchmark files to build")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${SAGITTA_BENCH_FILES} support/*.cpp)
add_executable(sagitta_bench ${sources})
target_include_directories(sagitta_bench PRIVATE .)
target_link_libraries(sagitta_bench PRIVATE
  sagitta sagitta_reference sagitta_command_parts benchmark::benchmark)
sagitta_enable_warnings(sagitta_bench)

option(SAGITTA_BENCH_ACTS "Also time the seeder of ACTS 45, found through CMAKE_PREFIX_PATH" OFF)
if(SAGITTA_BENCH_ACTS)
  find_package(Acts REQUIRED COMPONENTS Core)
  target_link_libraries(sagitta_bench PRIVATE Acts::Core)
  set_source_files_properties(seeding/acts.cpp PROPERTIES COMPILE_DEFINITIONS SAGITTA_BENCH_ACTS)
endif()

# The peer of the contact benchmarks, where ArborX_ROOT names an install built on the same Kokkos.
find_package(ArborX 2 QUIET)
if(ArborX_FOUND)
  target_link_libraries(sagitta_bench PRIVATE ArborX::ArborX)
  set_source_files_properties(contacts/arborx.cpp PROPERTIES COMPILE_DEFINITIONS SAGITTA_HAS_ARBORX)
endif()
