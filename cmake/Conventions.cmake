set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Boost's own package file takes the place of CMake's module.
if(POLICY CMP0167)
  cmake_policy(SET CMP0167 NEW)
endif()

# No fused multiply-add: a result must not depend on what the optimiser chose to contract.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-math-errno)
# -O3 gains a few percent at most, and lengthens the build.
add_compile_options($<$<CONFIG:Release>:-O2> -fno-semantic-interposition)
# Warnings are errors with the compiler and the Qt that CI uses. Those of newer ones must not stop a user's build.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13 AND Qt6_VERSION VERSION_LESS 6.5)
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()
# g++ 12 warns falsely inside std::string and std::optional when it optimises.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
# Qt 6.4's moc cannot parse libstdc++'s <concepts>, so it is told that it has read it already.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)

find_program(DEVS_MOLD mold)
if(DEVS_MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# The build tree is laid out as an installation is, so programs find their plugins the same way in both.
set(DEVS_PLUGIN_DIR lib/devs-studio/plugins)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
# Otherwise CMake pads the path with empty entries, which load libraries from the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
# Libraries that are not the system's own, such as a private Qt, must still be found.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Sets `result` to the C++ sources and headers of the current folder.
function(devs_folder_sources result)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Compiles the headers that nearly every source reads, once for the targets of this folder and of those below.
function(devs_share_headers name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  set_target_properties(${name} PROPERTIES AUTOMOC OFF)
  target_precompile_headers(${name} PRIVATE <algorithm> <array> <atomic> <chrono> <cmath> <deque> <filesystem>
    <functional> <map> <memory> <optional> <ranges> <set> <span> <string> <unordered_map> <variant> <vector> ${ARGN})
  set(DEVS_SHARED_HEADERS ${name} PARENT_SCOPE)
endfunction()

function(devs_compile_quickly target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${DEVS_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 16)
  if(DEVS_SHARED_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${DEVS_SHARED_HEADERS})
  endif()
endfunction()

# For code that runs at every event. It is one unit, so that calls between its files can be inlined.
function(devs_optimise_for_events target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(CMAKE_CXX_FLAGS MATCHES sanitize)
    # Only this code is worth optimising, which takes several times as long with sanitizers.
    target_compile_options(${target} PRIVATE -O1)
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
    return()
  endif()
  # Vector loads of what was just stored as scalars stall the processor.
  target_compile_options(${target} PRIVATE -fno-plt -fno-tree-vectorize)
  # A virtual call seldom goes to the one function that the compiler can see.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>)
  # An event is many small functions.
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:--param=max-inline-insns-auto=60;--param=max-inline-insns-single=300;--param=inline-unit-growth=150;--param=large-function-insns=8000>")
endfunction()

# Makes the current folder the static library devs_<name>, which is included as "<name>/header.h".
function(devs_add_folder_library name)
  devs_folder_sources(sources)
  add_library(devs_${name} STATIC ${sources})
  devs_compile_quickly(devs_${name})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH parent)
  target_include_directories(devs_${name} PUBLIC ${parent})
  target_link_libraries(devs_${name} ${ARGN})
endfunction()

# Makes the current folder a block library that is loaded at run time.
function(devs_add_plugin name)
  devs_folder_sources(sources)
  add_library(plugin_${name} MODULE ${sources})
  target_link_libraries(plugin_${name} PRIVATE devs::kernel)
  set_target_properties(plugin_${name} PROPERTIES
    OUTPUT_NAME ${name}
    PREFIX ""
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${DEVS_PLUGIN_DIR}
    INSTALL_RPATH "$ORIGIN/../..")
  devs_optimise_for_events(plugin_${name})
  add_dependencies(devs_plugins plugin_${name})
  install(TARGETS plugin_${name} LIBRARY DESTINATION ${DEVS_PLUGIN_DIR})
  install(TARGETS plugin_${name} LIBRARY DESTINATION ${DEVS_PLUGIN_DIR} COMPONENT python EXCLUDE_FROM_ALL)
endfunction()

# Adds each folder below the current one that has a CMakeLists.txt.
function(devs_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
