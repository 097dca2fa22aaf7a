find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg PrintSupport)
set(CMAKE_AUTOMOC ON)
# The window's time goes to Qt's own code, so the slowest optimisations would only lengthen the build.
add_compile_options($<$<CONFIG:Release>:-O1>)

devs_add_subfolders()
