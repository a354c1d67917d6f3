cmake_minimum_required(VERSION 3.22)
project(GhostSpheres LANGUAGES CXX)

if(NOT TARGET sagitta::sagitta)
  find_package(Sagitta REQUIRED)
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(ghost_spheres ghost_spheres.cpp)
target_link_libraries(ghost_spheres PRIVATE sagitta::sagitta MPI::MPI_CXX)
