find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
set(CMAKE_AUTOMOC ON)
# Programs and libraries can share precompiled headers only if their code is of one kind.
add_compile_options(-O0 -fPIC)

# <QTest> itself is left out, as it differs with the modules that a test links.
devs_share_headers(test_headers <random> <QCborValue> <QCoreApplication> <QDateTime> <QDir> <QJsonDocument> <QMetaEnum>
  <QProcess> <QRegularExpression> <QTemporaryDir> <QUrl> <QUuid> <QVariant> <QAbstractItemModel> <QCborArray> <QCborMap>)
target_link_libraries(test_headers PRIVATE Qt6::Core)

# Leaves the rest of the current folder out of a build with no window.
macro(devs_needs_window)
  if(NOT DEVS_BUILD_GUI)
    return()
  endif()
endmacro()

# Makes each *_test.cpp of the current folder a Qt Test program, linked to the given libraries.
function(devs_add_tests)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE Qt6::Test ${ARGN})
    target_precompile_headers(${name} REUSE_FROM test_headers)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    add_dependencies(${name} devs_plugins)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
  endforeach()
endfunction()

devs_add_subfolders()
