add_library(sagitta_io INTERFACE)
