devs_needs_window()
devs_add_tests(devs_results devs_document devs_support)
add_dependencies(results_panel_test devs)
