# Each example also builds alone, against an installed Sagitta. It checks its own result.
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM examples REPLACE "/CMakeLists.txt" "")
list(REMOVE_ITEM examples ghost_spheres)
foreach(example IN LISTS examples)
  add_subdirectory(${example})
  add_test(NAME example_${example} COMMAND ${example})
endforeach()

if(TARGET MPI::MPI_CXX)
  add_subdirectory(ghost_spheres)
  add_test(NAME example_ghost_spheres
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:ghost_spheres>)
  # Lets Open MPI start three ranks on any machine, as any user, over shared memory alone.
  set(settings OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader)
  set_tests_properties(example_ghost_spheres PROPERTIES ENVIRONMENT "${settings}")
endif()
