cmake_minimum_required(VERSION 3.22)
project(BarrelTracks LANGUAGES CXX)

if(NOT TARGET sagitta::sagitta)
  find_package(Sagitta REQUIRED)
endif()

add_executable(barrel_tracks barrel_tracks.cpp)
target_link_libraries(barrel_tracks PRIVATE sagitta::sagitta)
