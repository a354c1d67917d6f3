# A subcommand is a file in each of three places, and a line in options/commands.hpp:
#   options/  its command line; the only files that include CLI11
#   .         reading, writing and messages, without Kokkos
#   device/   its calls to the library; the only files that the device compiler sees
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

set(plugin_folder ${CMAKE_INSTALL_LIBDIR}/sagitta)
file(RELATIVE_PATH plugin_from_command
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/sagitta)
set_source_files_properties(ranks.cpp PROPERTIES
  COMPILE_DEFINITIONS SAGITTA_INSTALLED_PLUGIN_FOLDER="${plugin_from_command}")

file(GLOB host_sources CONFIGURE_DEPENDS *.cpp)
add_library(sagitta_command_host OBJECT ${host_sources})
target_include_directories(sagitta_command_host PUBLIC .)
target_link_libraries(sagitta_command_host
  PUBLIC sagitta_io Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE fmt::fmt-header-only)
sagitta_enable_warnings(sagitta_command_host)

file(GLOB option_sources CONFIGURE_DEPENDS options/*.cpp)
add_library(sagitta_command_options OBJECT ${option_sources})
target_compile_definitions(sagitta_command_options PRIVATE SAGITTA_VERSION="${PROJECT_VERSION}")
target_link_libraries(sagitta_command_options
  PRIVATE sagitta_command_host CLI11::CLI11 fmt::fmt-header-only)
sagitta_enable_warnings(sagitta_command_options)
# Optimising CLI11 would double the time that these take to compile, and gain nothing.
target_compile_options(sagitta_command_options PRIVATE -O0)

# All but the command line and `main`, for tests and benchmarks too.
file(GLOB device_sources CONFIGURE_DEPENDS device/*.cpp)
add_library(sagitta_command_parts STATIC ${device_sources})
target_link_libraries(sagitta_command_parts PUBLIC sagitta_command_host sagitta)
sagitta_enable_warnings(sagitta_command_parts)

add_executable(sagitta_command $<TARGET_OBJECTS:sagitta_command_options>)
set_target_properties(sagitta_command PROPERTIES OUTPUT_NAME sagitta)
target_link_libraries(sagitta_command PRIVATE sagitta_command_parts)

if(TARGET MPI::MPI_CXX)
  add_library(sagitta_mpi MODULE mpi/plugin.cpp)
  set_target_properties(sagitta_mpi PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:sagitta_command>)
  target_link_libraries(sagitta_mpi PRIVATE MPI::MPI_CXX)
  sagitta_enable_warnings(sagitta_mpi)
  add_dependencies(sagitta_command sagitta_mpi)
endif()

if(SAGITTA_INSTALL)
  set_target_properties(sagitta_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS sagitta_command)
  if(TARGET sagitta_mpi)
    set_target_properties(sagitta_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS sagitta_mpi LIBRARY DESTINATION ${plugin_folder})
  endif()
endif()
