# Files, detectors, simulation and scoring. Nothing here includes Kokkos, so the device compiler
# never sees these packages. All but zlib are compiled in, which lets a binary move between machines.
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_path(SAGITTA_TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(SAGITTA_CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(SAGITTA_CSV_LIBRARY NAMES libcsv.a csv REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
sagitta_add_library(sagitta_io ${sources})
add_library(sagitta::io ALIAS sagitta_io)
target_include_directories(sagitta_io PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(sagitta_io PRIVATE src)
target_include_directories(sagitta_io SYSTEM PRIVATE
  ${SAGITTA_TOML_INCLUDE_DIR} ${SAGITTA_CSV_INCLUDE_DIR})
target_link_libraries(sagitta_io
  PUBLIC sagitta_base
  PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float> $<BUILD_INTERFACE:fmt::fmt-header-only>
    ZLIB::ZLIB $<BUILD_INTERFACE:${SAGITTA_CSV_LIBRARY}> $<INSTALL_INTERFACE:csv>)

# A seed gives the same event whatever the target processor: no product may fuse into a sum, which
# GCC's vectoriser does even when contraction is off.
set_source_files_properties(src/simulate.cpp src/trajectory.cpp PROPERTIES
  COMPILE_OPTIONS "-ffp-contract=off;-fno-tree-vectorize;-fno-tree-slp-vectorize")

# toml++ asserts on some malformed files, which it otherwise goes on to refuse properly.
set_source_files_properties(src/detector_file.cpp PROPERTIES COMPILE_DEFINITIONS NDEBUG)

# Sets `result` to a C++ string_view literal with a file's text; editing the file reconfigures.
function(sagitta_text_literal result path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  set(${result} "R\"embedded(${text})embedded\"sv" PARENT_SCOPE)
endfunction()

file(GLOB detector_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/app/detectors/*.toml)
list(LENGTH detector_files detector_count)
set(detectors "")
foreach(path IN LISTS detector_files)
  get_filename_component(name ${path} NAME_WE)
  sagitta_text_literal(literal ${path})
  string(APPEND detectors "BuiltinDetector{\"${name}\"sv, ${literal}},\n")
endforeach()

sagitta_text_literal(display_page ${CMAKE_CURRENT_SOURCE_DIR}/pages/display.html)
sagitta_text_literal(score_page ${CMAKE_CURRENT_SOURCE_DIR}/pages/score.html)
configure_file(src/embedded.cpp.in embedded.cpp @ONLY)
target_sources(sagitta_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
