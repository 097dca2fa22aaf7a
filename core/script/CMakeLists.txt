find_package(PkgConfig REQUIRED)
# The C++ build of Lua: in the C build, an error would skip C++ destructors.
pkg_check_modules(Lua REQUIRED IMPORTED_TARGET lua5.4-c++)

devs_add_folder_library(script PUBLIC devs::kernel PRIVATE PkgConfig::Lua Threads::Threads)
# A call is mostly short trips into Lua's shared library, so spare each its extra jump.
target_compile_options(devs_script PRIVATE -fno-plt)
