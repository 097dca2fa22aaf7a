devs_add_folder_library(powerdevs PUBLIC devs_model Qt6::Core PRIVATE devs_editing devs_files)
