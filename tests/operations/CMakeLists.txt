devs_add_tests(devs_session devs_editing devs_support)
foreach(test clock_and_tables_test responses_test operations_examples_test)
  add_dependencies(${test} devs)
endforeach()
