devs_add_folder_library(support PUBLIC Qt6::Core)
set_source_files_properties(paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "DEVS_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";DEVS_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
