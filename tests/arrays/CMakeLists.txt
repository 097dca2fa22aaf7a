devs_add_tests(devs_session devs_editing devs_support)
foreach(test arrays_test populations_test array_examples_test)
  add_dependencies(${test} devs)
endforeach()
