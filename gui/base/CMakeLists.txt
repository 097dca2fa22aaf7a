devs_add_folder_library(base PUBLIC devs_files Qt6::Core Threads::Threads PRIVATE devs_script)
