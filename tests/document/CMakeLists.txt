devs_needs_window()
devs_add_tests(devs_document devs_support)
