devs_add_folder_library(base PUBLIC Qt6::Core Threads::Threads PRIVATE devs_script)
