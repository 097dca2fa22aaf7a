cmake_minimum_required(VERSION 3.25)
project(DevsStudio VERSION 0.1.0 DESCRIPTION "Draw, run and study Parallel DEVS models" LANGUAGES CXX)

option(DEVS_BUILD_GUI "Build the devs-studio window" ON)
option(DEVS_BUILD_TESTS "Build the tests and benchmarks, which need the window" ON)

include(GNUInstallDirs)
include(cmake/Conventions.cmake)

find_package(Threads REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core)

add_subdirectory(core)
add_subdirectory(plugins)
add_custom_target(programs DEPENDS devs)
if(DEVS_BUILD_GUI)
  add_subdirectory(gui)
  add_dependencies(programs devs-studio)
endif()
if(DEVS_BUILD_TESTS AND DEVS_BUILD_GUI)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/Packaging.cmake)
