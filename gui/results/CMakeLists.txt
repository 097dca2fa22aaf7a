devs_add_folder_library(results PUBLIC Qt6::Widgets devs_simulation PRIVATE devs_document devs_parameters devs_theme)
