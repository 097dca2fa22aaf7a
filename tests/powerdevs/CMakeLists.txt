devs_add_tests(devs_live devs_support)
add_dependencies(powerdevs_test devs)
