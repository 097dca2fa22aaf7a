find_package(Boost 1.74 REQUIRED)

devs_add_folder_library(experiment PUBLIC devs_session Qt6::Core PRIVATE devs_editing Boost::headers Threads::Threads)
