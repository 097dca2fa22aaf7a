devs_add_plugin(signal)
