# Kokkos is the user's: a parent project's target, or the install that Kokkos_ROOT names.
if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
  message(STATUS "Sagitta uses Kokkos from ${Kokkos_DIR} with back ends: ${Kokkos_DEVICES}")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/RepairKokkos.cmake)
