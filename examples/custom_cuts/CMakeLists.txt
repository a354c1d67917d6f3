cmake_minimum_required(VERSION 3.22)
project(CustomCuts LANGUAGES CXX)

if(NOT TARGET sagitta::sagitta)
  find_package(Sagitta REQUIRED)
endif()

add_executable(custom_cuts custom_cuts.cpp)
target_link_libraries(custom_cuts PRIVATE sagitta::sagitta)
