pkg_check_modules(FmuZip REQUIRED IMPORTED_TARGET libzip)

add_library(devs_zip MODULE zip_archive.cpp)
target_link_libraries(devs_zip PRIVATE PkgConfig::FmuZip Qt6::Core)
set_target_properties(devs_zip PROPERTIES
  OUTPUT_NAME zip
  PREFIX ""
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/devs-studio)
install(TARGETS devs_zip LIBRARY DESTINATION lib/devs-studio)
install(TARGETS devs_zip LIBRARY DESTINATION lib/devs-studio COMPONENT python EXCLUDE_FROM_ALL)
