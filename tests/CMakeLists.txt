find_package(GTest REQUIRED)
include(GoogleTest)

set(SAGITTA_TEST_FILES "*.cpp" CACHE STRING "Globs of the test files to build, such as core/*.cpp")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${SAGITTA_TEST_FILES} support/*.cpp)
add_executable(sagitta_tests ${sources})
target_include_directories(sagitta_tests PRIVATE .)
target_link_libraries(sagitta_tests PRIVATE sagitta sagitta_reference sagitta_io GTest::gmock)
sagitta_enable_warnings(sagitta_tests)

# A CUDA build cannot start without a GPU, so tests are listed when they run, not when they build.
gtest_discover_tests(sagitta_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
