cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)
find_package(DevsStudio REQUIRED)

add_library(counting MODULE counting.cpp)
target_link_libraries(counting PRIVATE devs::kernel)

add_library(from_the_future MODULE future/from_the_future.cpp)
target_link_libraries(from_the_future PRIVATE devs::kernel)

add_executable(embedded embedded.cpp)
target_link_libraries(embedded PRIVATE devs::kernel)

add_executable(live live.cpp)
target_link_libraries(live PRIVATE devs::studio)
