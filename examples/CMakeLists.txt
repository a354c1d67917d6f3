# Each example also builds alone, against an installed Sagitta. It checks its own result.
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM examples REPLACE "/CMakeLists.txt" "")
foreach(example IN LISTS examples)
  add_subdirectory(${example})
  add_test(NAME example_${example} COMMAND ${example})
endforeach()
