# A subcommand is a file in each of three places, and a line in options/commands.hpp:
#   options/  its command line; the only files that include CLI11
#   .         reading, writing and messages, without Kokkos
#   device/   its calls to the library; the only files that the device compiler sees
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

file(GLOB host_sources CONFIGURE_DEPENDS *.cpp options/*.cpp)
add_library(sagitta_command_host OBJECT ${host_sources})
target_include_directories(sagitta_command_host PUBLIC .)
target_compile_definitions(sagitta_command_host PRIVATE SAGITTA_VERSION="${PROJECT_VERSION}")
target_link_libraries(sagitta_command_host PUBLIC sagitta_io PRIVATE CLI11::CLI11 fmt::fmt-header-only)
sagitta_enable_warnings(sagitta_command_host)

# Optimising CLI11 would double the time that these take to compile, and gain nothing.
file(GLOB option_sources options/*.cpp)
set_source_files_properties(${option_sources} PROPERTIES COMPILE_OPTIONS -O0)

file(GLOB device_sources CONFIGURE_DEPENDS device/*.cpp)
add_executable(sagitta_command ${device_sources})
set_target_properties(sagitta_command PROPERTIES OUTPUT_NAME sagitta)
target_link_libraries(sagitta_command PRIVATE sagitta_command_host sagitta)
sagitta_enable_warnings(sagitta_command)
