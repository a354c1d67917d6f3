find_package(GTest REQUIRED)
include(GoogleTest)

set(SAGITTA_TEST_FILES "*.cpp" CACHE STRING "Globs of the test files to build, such as core/*.cpp")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${SAGITTA_TEST_FILES} support/*.cpp)
add_executable(sagitta_tests ${sources})
target_include_directories(sagitta_tests PRIVATE .)
target_link_libraries(sagitta_tests PRIVATE sagitta sagitta_reference sagitta_io GTest::gmock)
if(sources MATCHES "app/command_test\\.cpp")
  target_link_libraries(sagitta_tests PRIVATE sagitta_command_parts)
endif()
sagitta_enable_warnings(sagitta_tests)

# The detector that the manual walks through is the one that a test tunes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../docs/detectors.md)
file(READ ../docs/detectors.md manual)
string(REGEX MATCH "```toml\n([^`]*)```" manual "${manual}")
file(CONFIGURE OUTPUT generated/documented_detector.hpp @ONLY CONTENT
  "inline constexpr const char* documented_detector = R\"toml(${CMAKE_MATCH_1})toml\";\n")
target_include_directories(sagitta_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Files named *command_test.cpp run the command, which they find beside sagitta_tests.
if(sources MATCHES "command_test\\.cpp")
  add_dependencies(sagitta_tests sagitta_command)
endif()

if("CUDA" IN_LIST Kokkos_DEVICES)
  # Starting CUDA takes longer than most tests do, so they all share one process.
  add_test(NAME sagitta_tests COMMAND sagitta_tests)
else()
  gtest_discover_tests(sagitta_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endif()
