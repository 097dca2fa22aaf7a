devs_add_folder_library(document PUBLIC devs_base devs_editing devs_model devs_script devs_theme devs_trace
  PRIVATE devs_powerdevs)
