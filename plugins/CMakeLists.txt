add_custom_target(devs_plugins)
devs_add_subfolders()
