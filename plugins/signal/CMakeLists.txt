find_package(Boost 1.74 REQUIRED)

devs_add_plugin(signal)
target_link_libraries(plugin_signal PRIVATE Boost::headers)
