find_package(Boost 1.74 REQUIRED)

devs_add_folder_library(trace PUBLIC devs::kernel devs_model PRIVATE Boost::headers Qt6::Core)
devs_optimise_for_events(devs_trace)
set_source_files_properties(tally.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
