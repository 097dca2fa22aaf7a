devs_needs_window()
devs_add_tests(devs_parameters devs_model devs_support)
