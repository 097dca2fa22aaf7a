devs_needs_window()
devs_add_folder_library(window_fixture PUBLIC devs_support devs_window Qt6::Test)
