find_package(pugixml REQUIRED)

add_library(fuzz_targets STATIC targets.cpp ${PROJECT_SOURCE_DIR}/plugins/fmi/description.cpp)
target_link_libraries(fuzz_targets PRIVATE devs_model devs_trace devs_editing devs_powerdevs pugixml::pugixml)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
devs_add_tests(fuzz_targets fmu_packing)

# Only the `fuzz` preset can link it.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_targets Qt6::Core)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
add_dependencies(fuzzer devs_plugins)
