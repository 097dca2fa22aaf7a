devs_add_plugin(benchmark)
