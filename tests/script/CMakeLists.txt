devs_add_tests(devs_script)
