find_package(Boost 1.74 REQUIRED)

devs_add_folder_library(experiment PUBLIC devs_model devs_trace Qt6::Core PRIVATE Boost::headers Threads::Threads)
