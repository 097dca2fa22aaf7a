devs_add_tests(devs_editing devs_support)
add_dependencies(sharing_test devs)
