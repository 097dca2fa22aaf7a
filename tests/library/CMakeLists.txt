devs_add_tests(devs_library devs_support)

add_library(stale_plugin MODULE stale_plugin.cpp)
set_target_properties(stale_plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-plugins)
add_dependencies(library_test stale_plugin)
