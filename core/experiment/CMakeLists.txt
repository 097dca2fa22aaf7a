find_package(Boost 1.74 REQUIRED)

devs_add_folder_library(experiment PUBLIC devs_session Qt6::Core PRIVATE devs_editing Boost::headers Threads::Threads)
# No quantile here can overflow, but one that Boost tries at start-up does under Valgrind.
target_compile_definitions(devs_experiment PRIVATE BOOST_MATH_OVERFLOW_ERROR_POLICY=ignore_error)
