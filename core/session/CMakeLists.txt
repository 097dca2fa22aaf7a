devs_add_folder_library(session PUBLIC devs_files devs_model devs_script devs_trace Threads::Threads
  PRIVATE devs_editing)
