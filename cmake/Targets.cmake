function(sagitta_enable_warnings target)
  if(PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow
      $<$<BOOL:${SAGITTA_WERROR}>:-Werror>)
  endif()
endfunction()

function(sagitta_add_library target)
  add_library(${target} STATIC ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  sagitta_enable_warnings(${target})
endfunction()

# Adds a folder's public headers and its src/*.cpp, which are compiled for every enabled space.
function(sagitta_add_module folder)
  get_filename_component(folder ${folder} ABSOLUTE)
  target_include_directories(sagitta_base PUBLIC $<BUILD_INTERFACE:${folder}/include>)
  set_property(TARGET sagitta_base APPEND PROPERTY SAGITTA_HEADER_FOLDERS ${folder}/include/sagitta)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/src/*.cpp)
  target_sources(sagitta PRIVATE ${sources})
  file(GLOB sources_without_kokkos CONFIGURE_DEPENDS ${folder}/src/host/*.cpp)
  target_sources(sagitta_base PRIVATE ${sources_without_kokkos})
endfunction()
