# Compiles, each as a file of its own, every public header and every C++ block of the pages that
# SAGITTA_MANUAL matches.
find_package(Sagitta 0.1 REQUIRED COMPONENTS io)

function(add_source name text)
  file(WRITE ${PROJECT_BINARY_DIR}/alone/${name}.cpp "${text}")
  target_sources(alone PRIVATE ${PROJECT_BINARY_DIR}/alone/${name}.cpp)
endfunction()

add_library(alone OBJECT)
target_link_libraries(alone PRIVATE sagitta::sagitta sagitta::io)

find_path(installed sagitta/sagitta.hpp REQUIRED)
file(READ ${installed}/sagitta/sagitta.hpp umbrella)
file(GLOB headers RELATIVE ${installed} ${installed}/sagitta/*.hpp ${installed}/sagitta/io/*.hpp)
foreach(header IN LISTS headers)
  add_source(${header} "#include <${header}>\n")
  if(NOT header MATCHES "/io/|/sagitta\\.hpp" AND NOT umbrella MATCHES "<${header}>")
    message(SEND_ERROR "sagitta/sagitta.hpp does not include ${header}")
  endif()
endforeach()

file(GLOB pages ${SAGITTA_MANUAL})
foreach(page IN LISTS pages)
  get_filename_component(name ${page} NAME_WE)
  file(READ ${page} rest)
  set(number 0)
  while(rest MATCHES "```cpp\n([^`]*(`[^`]+)*)```(.*)")
    math(EXPR number "${number} + 1")
    add_source(${name}-block-${number} "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_3}")
  endwhile()
endforeach()

file(WRITE ${PROJECT_BINARY_DIR}/count_hits.cpp [[
#include <sagitta/io/detector_file.hpp>
#include <sagitta/io/hits.hpp>

int main(int, char** argv) {
  return sagitta::io::read_hits(argv[1], sagitta::io::load_detector("trackml")).id.empty();
}
]])
add_executable(count_hits ${PROJECT_BINARY_DIR}/count_hits.cpp)
target_link_libraries(count_hits PRIVATE sagitta::io)
