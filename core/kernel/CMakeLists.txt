find_package(Boost 1.74 REQUIRED)

devs_folder_sources(sources)
add_library(devs_kernel SHARED ${sources})
add_library(devs::kernel ALIAS devs_kernel)

file(GLOB public_headers CONFIGURE_DEPENDS devs/*.h)
target_sources(devs_kernel PUBLIC FILE_SET HEADERS FILES ${public_headers})
target_compile_features(devs_kernel PUBLIC cxx_std_20)
devs_optimise_for_events(devs_kernel)
# Otherwise GCC runs out of room to inline before it gets to all of the general loop.
target_compile_options(devs_kernel PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=400>)
# Its calls to itself need no look-up as it is loaded.
target_link_options(devs_kernel PRIVATE LINKER:-Bsymbolic-functions)
target_link_libraries(devs_kernel PRIVATE $<BUILD_INTERFACE:Boost::headers>)
set_target_properties(devs_kernel PROPERTIES EXPORT_NAME kernel SOVERSION 5)

install(TARGETS devs_kernel EXPORT DevsStudio LIBRARY DESTINATION lib FILE_SET HEADERS)
