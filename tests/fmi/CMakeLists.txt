find_package(PkgConfig REQUIRED)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)

add_library(tank_fmu MODULE tank/tank.cpp)
set_target_properties(tank_fmu PROPERTIES AUTOMOC OFF LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-fmus)

add_library(fmu_packing STATIC packing.cpp)
target_link_libraries(fmu_packing PUBLIC devs_support PRIVATE PkgConfig::Zip)
target_include_directories(fmu_packing PUBLIC ${PROJECT_SOURCE_DIR}/tests)
add_dependencies(fmu_packing tank_fmu devs)

devs_add_tests(devs_live fmu_packing)
