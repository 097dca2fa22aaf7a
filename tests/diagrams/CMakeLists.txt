devs_add_tests(devs_session devs_editing devs_support)
foreach(test state_diagram_test marking_test)
  add_dependencies(${test} devs)
endforeach()
