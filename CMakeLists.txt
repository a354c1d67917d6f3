cmake_minimum_required(VERSION 3.22)
project(Sagitta VERSION 0.1.0 LANGUAGES CXX)

option(SAGITTA_BUILD_APP "Build sagitta::io and the sagitta command" ${PROJECT_IS_TOP_LEVEL})
option(SAGITTA_BUILD_TESTS "Build sagitta_tests" ${SAGITTA_BUILD_APP})
option(SAGITTA_BUILD_BENCHMARKS "Build sagitta_bench" ${SAGITTA_BUILD_APP})
option(SAGITTA_WERROR "Treat warnings in Sagitta's own code as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/Kokkos.cmake)
include(cmake/Targets.cmake)

# The part that needs no Kokkos, so that file readers stay away from the device compiler.
sagitta_add_library(sagitta_base)
target_compile_features(sagitta_base PUBLIC cxx_std_20)

sagitta_add_library(sagitta)
add_library(sagitta::sagitta ALIAS sagitta)
target_link_libraries(sagitta PUBLIC sagitta_base Kokkos::kokkos)
target_include_directories(sagitta SYSTEM PUBLIC ${SAGITTA_KOKKOS_INCLUDE_DIRS})

# Setting errno puts a branch after every square root. No value changes without it.
target_compile_options(sagitta PRIVATE -fno-math-errno)

add_subdirectory(core)
add_subdirectory(kernels)

if(SAGITTA_BUILD_APP OR SAGITTA_BUILD_TESTS OR SAGITTA_BUILD_BENCHMARKS)
  add_subdirectory(host_reference)
  add_subdirectory(app)
endif()
if(SAGITTA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
if(SAGITTA_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
