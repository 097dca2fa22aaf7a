find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)

devs_add_folder_library(scripting PUBLIC devs_document devs_editing devs_session ${QSCINTILLA_LIBRARY}
  PRIVATE devs_parameters)
