file(GLOB include_folders CONFIGURE_DEPENDS */include)
foreach(include_folder IN LISTS include_folders)
  sagitta_add_module(${include_folder}/..)
endforeach()
