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
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off)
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

# Sets `result` to the C++ sources and headers of the current folder.
function(devs_folder_sources result)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# For code that runs at every event.
function(devs_optimise_for_events target)
  target_compile_options(${target} PRIVATE -fno-plt -fno-semantic-interposition)
  # An event is many small functions. Vector loads of what was just stored as scalars stall the processor.
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:--param=max-inline-insns-auto=100;--param=max-inline-insns-single=300;--param=inline-unit-growth=80;--param=large-function-insns=8000;-fno-tree-vectorize>")
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL STATIC_LIBRARY)
    set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
  endif()
endfunction()

# Makes the current folder the static library devs_<name>, which is included as "<name>/header.h".
function(devs_add_folder_library name)
  devs_folder_sources(sources)
  add_library(devs_${name} STATIC ${sources})
  set_target_properties(devs_${name} PROPERTIES UNITY_BUILD ${DEVS_UNITY_BUILD})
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
    UNITY_BUILD ${DEVS_UNITY_BUILD}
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
