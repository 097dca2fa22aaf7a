find_package(Boost 1.74 REQUIRED)

devs_add_folder_library(fitting PUBLIC devs::kernel devs_sheet PRIVATE Boost::headers Qt6::Core)
