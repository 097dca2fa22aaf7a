# Locales with a decimal comma and with unusual letter case, which the system may not have.
set(locales ${PROJECT_BINARY_DIR}/locales)
foreach(name IN ITEMS de_DE tr_TR)
  add_custom_command(OUTPUT ${locales}/${name}.UTF-8/LC_NUMERIC
    COMMAND ${CMAKE_COMMAND} -E make_directory ${locales}
    COMMAND localedef -i ${name} -f UTF-8 ${locales}/${name}.UTF-8)
  list(APPEND locale_files ${locales}/${name}.UTF-8/LC_NUMERIC)
endforeach()
add_custom_target(test_locales DEPENDS ${locale_files})

devs_add_tests(devs_support)
add_dependencies(command_line_test devs test_locales)
add_dependencies(limits_test devs)
add_dependencies(strain_test devs)
