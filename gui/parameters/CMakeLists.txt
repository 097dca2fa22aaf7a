devs_add_folder_library(parameters PUBLIC Qt6::Widgets devs::kernel PRIVATE devs_base devs_files devs_theme devs_model devs_trace)
