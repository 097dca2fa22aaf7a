devs_needs_window()
devs_add_tests(devs_window_fixture)
add_dependencies(teamwork_test devs)
