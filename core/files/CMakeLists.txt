devs_add_folder_library(files PUBLIC Qt6::Core)
