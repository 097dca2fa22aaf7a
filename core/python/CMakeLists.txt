# Optional. Debian's pandas belongs to the system's interpreter, which need not be the first on the PATH.
find_program(Python_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python 3.9 COMPONENTS Interpreter Development.Module)
find_path(DEVS_PYBIND11 pybind11/pybind11.h)
if(NOT Python_FOUND OR NOT DEVS_PYBIND11)
  if(DEVS_NEEDS_PYTHON)
    message(FATAL_ERROR "The Python module needs Python's headers and pybind11. On Debian, run ./dev build first.")
  endif()
  message(STATUS "The Python module is left out. It needs Python's headers and pybind11.")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/devs_studio)
devs_folder_sources(sources)
Python_add_library(python_module MODULE WITH_SOABI ${sources})
target_include_directories(python_module SYSTEM PRIVATE ${DEVS_PYBIND11})
target_link_libraries(python_module PRIVATE devs_experiment devs_live devs_powerdevs)
set_target_properties(python_module PROPERTIES
  OUTPUT_NAME _native
  UNITY_BUILD ${DEVS_UNITY_BUILD}
  UNITY_BUILD_BATCH_SIZE 0
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH "$ORIGIN/lib")
# The package has the same layout in the build as in a wheel.
file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ../../lib ${package}/lib SYMBOLIC)

file(GLOB python_sources CONFIGURE_DEPENDS devs_studio/*.py devs_studio/*.pyi devs_studio/py.typed)
foreach(source IN LISTS python_sources)
  cmake_path(GET source FILENAME name)
  configure_file(${source} ${package}/${name} COPYONLY)
endforeach()
add_dependencies(python_module devs_plugins)

# What a wheel holds. Each plugin adds itself to this component.
install(TARGETS python_module LIBRARY DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${python_sources} DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(FILES $<TARGET_FILE:devs_kernel> RENAME $<TARGET_SONAME_FILE_NAME:devs_kernel> DESTINATION lib
  COMPONENT python EXCLUDE_FROM_ALL)
