devs_share_headers(core_headers)
devs_add_subfolders()
