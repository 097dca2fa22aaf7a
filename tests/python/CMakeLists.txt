# A plain interpreter cannot load a module that is built with sanitizers.
if(NOT TARGET python_module OR CMAKE_CXX_FLAGS MATCHES sanitize)
  return()
endif()

foreach(name module wheel)
  add_test(NAME python_${name}_test COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(python_${name}_test PROPERTIES TIMEOUT 600
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;DEVS_BUILD=${PROJECT_BINARY_DIR};MPLBACKEND=Agg")
endforeach()
