# A user's project, which ci/embed configures outside the checkout for each way of getting Sagitta.
cmake_minimum_required(VERSION 3.22)
project(Embedding LANGUAGES CXX)

function(describe_flags result)
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  set(${result} "${CMAKE_CXX_FLAGS}|${CMAKE_BUILD_TYPE}|${CMAKE_CXX_STANDARD}|\
${CMAKE_RUNTIME_OUTPUT_DIRECTORY}|${options}|${definitions}" PARENT_SCOPE)
endfunction()

describe_flags(flags_before)
if(SAGITTA_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Sagitta GIT_REPOSITORY ${SAGITTA_GIT_URL} GIT_TAG ${SAGITTA_GIT_TAG})
  FetchContent_MakeAvailable(Sagitta)
else()
  find_package(Sagitta 0.1 REQUIRED)
endif()
describe_flags(flags_after)

if(NOT flags_before STREQUAL flags_after)
  message(FATAL_ERROR "Sagitta changed this project's flags: ${flags_before} to ${flags_after}")
endif()
get_target_property(forced_options sagitta::sagitta INTERFACE_COMPILE_OPTIONS)
if(forced_options)
  message(FATAL_ERROR "Sagitta forces options on its users: ${forced_options}")
endif()
foreach(target sagitta::io sagitta_command sagitta_tests sagitta_bench)
  if(TARGET ${target})
    message(FATAL_ERROR "Embedding Sagitta brought in ${target}")
  endif()
endforeach()

add_subdirectory(barrel_tracks)

if(SAGITTA_MANUAL)
  include(alone.cmake)
endif()
