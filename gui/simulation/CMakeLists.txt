unset(DEVS_SHARED_HEADERS) # Those are for widgets.
devs_add_folder_library(simulation PUBLIC devs_base devs_session)
