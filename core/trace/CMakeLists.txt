devs_add_folder_library(trace PUBLIC devs::kernel PRIVATE devs_model Qt6::Core)
