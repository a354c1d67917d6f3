cmake_minimum_required(VERSION 3.22)
project(Settling LANGUAGES CXX)

if(NOT TARGET sagitta::sagitta)
  find_package(Sagitta REQUIRED)
endif()

add_executable(settling main.cpp)
target_link_libraries(settling PRIVATE sagitta::sagitta)
