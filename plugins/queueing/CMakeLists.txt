devs_add_plugin(queueing)
