unset(DEVS_SHARED_HEADERS) # Those are for widgets.
devs_add_folder_library(base PUBLIC devs_files Qt6::Core Threads::Threads PRIVATE devs_script)
