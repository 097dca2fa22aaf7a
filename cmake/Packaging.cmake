include(CMakePackageConfigHelpers)

# find_package(DevsStudio) gives devs::kernel for plugins, and devs::studio for programs that run model files.
set(package_dir lib/cmake/DevsStudio)
install(EXPORT DevsStudio FILE DevsStudioConfig.cmake NAMESPACE devs:: DESTINATION ${package_dir})
write_basic_package_version_file(DevsStudioConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/DevsStudioConfigVersion.cmake DESTINATION ${package_dir})

install(DIRECTORY resources/examples resources/python resources/schema DESTINATION ${CMAKE_INSTALL_DATADIR}/devs-studio)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/devs-studio)
install(FILES README.md LICENSE CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/devs-studio)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME devs-studio)
set(CPACK_PACKAGE_CONTACT "The DEVS Studio developers")
set(CPACK_PACKAGE_DESCRIPTION "A window for drawing, debugging and plotting discrete-event models,
and a command that runs them and their experiments.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# What is loaded or started at run time, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, graphviz, fonts-inter, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "qt6-wayland, openmpi-bin")
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/DebianPackage.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/DebianDocuments.cmake)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
file(WRITE ${PROJECT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
include(CPack)
