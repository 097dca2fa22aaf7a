# Named apart from core/fitting, whose folder it shares in includes.
devs_add_folder_library(fitting_dialog PUBLIC Qt6::Widgets devs_fitting PRIVATE devs_base devs_files devs_plots devs_theme)
