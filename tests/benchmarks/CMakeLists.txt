devs_add_subfolders()
