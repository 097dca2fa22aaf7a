devs_add_folder_library(theme PUBLIC Qt6::Widgets Qt6::Svg PRIVATE devs_files)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg ${PROJECT_SOURCE_DIR}/resources/style/*)
qt_add_resources(devs_theme theme PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
