devs_needs_window()
devs_add_tests(devs_support)
add_dependencies(install_test programs devs_studio_library)
target_compile_definitions(install_test PRIVATE DEVS_CMAKE="${CMAKE_COMMAND}" DEVS_CXX_FLAGS="${CMAKE_CXX_FLAGS}")

# The test builds these outside the tree. This target only shows them to the linter.
file(GLOB_RECURSE consumer_sources consumer/*.cpp)
add_library(consumer_sources OBJECT EXCLUDE_FROM_ALL ${consumer_sources})
target_link_libraries(consumer_sources PRIVATE devs_studio_library)
set_target_properties(consumer_sources PROPERTIES AUTOMOC OFF)
