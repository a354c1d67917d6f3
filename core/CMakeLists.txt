sagitta_add_module(.)
