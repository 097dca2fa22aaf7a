find_package(QCustomPlotQt6 REQUIRED)

devs_add_folder_library(plots
  PUBLIC Qt6::Widgets devs_document devs_simulation devs_theme
  PRIVATE devs_editing devs_parameters devs_trace QCustomPlotQt6::QCustomPlotQt6)
target_compile_definitions(devs_plots PRIVATE QCUSTOMPLOT_USE_LIBRARY)
