devs_add_folder_library(series PUBLIC devs::kernel)
set_target_properties(devs_series PROPERTIES AUTOMOC OFF)
# Unlike the rest of the window, this code runs once for each sample of a run.
target_compile_options(devs_series PRIVATE $<$<CONFIG:Release>:-O2>)
