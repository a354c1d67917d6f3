# Debian's target names an include folder that does not exist; the variable has the right one.
set(SAGITTA_KOKKOS_INCLUDE_DIRS "")
get_target_property(sagitta_named_includes Kokkos::kokkos INTERFACE_INCLUDE_DIRECTORIES)
if(sagitta_named_includes AND Kokkos_INCLUDE_DIRS AND NOT EXISTS "${sagitta_named_includes}")
  get_filename_component(SAGITTA_KOKKOS_INCLUDE_DIRS "${Kokkos_INCLUDE_DIRS}" ABSOLUTE)
  set_target_properties(Kokkos::kokkos PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${SAGITTA_KOKKOS_INCLUDE_DIRS}")
endif()
