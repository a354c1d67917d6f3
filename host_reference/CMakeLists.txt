file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
sagitta_add_library(sagitta_reference ${sources})
target_include_directories(sagitta_reference PUBLIC include)
target_link_libraries(sagitta_reference PUBLIC sagitta)
