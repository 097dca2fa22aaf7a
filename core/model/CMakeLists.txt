find_package(nlohmann_json 3.11 REQUIRED)

devs_add_folder_library(model PUBLIC devs_library devs_script devs_sheet PRIVATE devs_files nlohmann_json::nlohmann_json Qt6::Core)
