devs_add_tests(devs_model devs_support)

# Debian's python3-jsonschema belongs to the system's interpreter, which need not be the first on the PATH.
find_program(DEVS_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME schema_test COMMAND ${DEVS_SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py)
