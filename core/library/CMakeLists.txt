devs_add_folder_library(library PUBLIC devs::kernel PRIVATE Qt6::Core)
target_compile_definitions(devs_library PRIVATE DEVS_PLUGIN_DIR="${DEVS_PLUGIN_DIR}")
