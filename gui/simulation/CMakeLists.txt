devs_add_folder_library(simulation PUBLIC Qt6::Core Threads::Threads devs_model devs_script devs_series devs_trace)
