find_package(PkgConfig REQUIRED)
pkg_check_modules(FmuReaders REQUIRED IMPORTED_TARGET libzip pugixml)

devs_add_plugin(fmi)
target_link_libraries(plugin_fmi PRIVATE PkgConfig::FmuReaders Qt6::Core ${CMAKE_DL_LIBS})
target_compile_definitions(plugin_fmi PRIVATE QT_NO_KEYWORDS)
