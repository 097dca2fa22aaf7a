devs_add_folder_library(window PUBLIC
  devs_debugger
  devs_canvas
  devs_document
  devs_editing
  devs_experiment_panel
  devs_panels
  devs_parameters
  devs_plots
  devs_report
  devs_scripting
  devs_results
  devs_simulation
)
set_source_files_properties(studio.cpp PROPERTIES COMPILE_DEFINITIONS DEVS_VERSION="${PROJECT_VERSION}")

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB examples CONFIGURE_DEPENDS ${resources}/examples/*.devs.json)
qt_add_resources(devs_window examples PREFIX / BASE ${resources} FILES ${examples} ${resources}/desktop/devs-studio.svg)

file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
qt_add_resources(devs_window manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${pages})
