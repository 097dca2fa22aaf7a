devs_add_folder_library(editing PUBLIC devs_model Qt6::Core)
