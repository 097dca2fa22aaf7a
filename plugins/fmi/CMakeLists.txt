find_package(PkgConfig REQUIRED)
pkg_check_modules(FmuXml REQUIRED IMPORTED_TARGET pugixml)

devs_add_plugin(fmi)
target_link_libraries(plugin_fmi PRIVATE PkgConfig::FmuXml Qt6::Core ${CMAKE_DL_LIBS})
target_compile_definitions(plugin_fmi PRIVATE QT_NO_KEYWORDS)

add_subdirectory(zip)
add_dependencies(plugin_fmi devs_zip)
