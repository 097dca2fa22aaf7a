devs_needs_window()
devs_add_tests(devs_plots devs_window_fixture)
add_dependencies(figures_test devs-studio)
