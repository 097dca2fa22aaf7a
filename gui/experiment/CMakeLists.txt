# Named apart from core/experiment, whose folder it shares in includes.
devs_add_folder_library(experiment_panel
  PUBLIC Qt6::Widgets devs_document devs_experiment devs_simulation
  PRIVATE devs_editing devs_files devs_parameters devs_plots devs_theme)
