find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg PrintSupport)
set(CMAKE_AUTOMOC ON)
# The window's time goes to Qt's own code, so the slowest optimisations would only lengthen the build.
add_compile_options($<$<CONFIG:Release>:-O1>)

devs_share_headers(window_headers <QApplication> <QBoxLayout> <QDialog> <QDir> <QLabel> <QLineEdit> <QPainter>
  <QRegularExpression> <QTimer> <QToolButton> <QUndoStack> <QWidget> <QtEvents>)
target_link_libraries(window_headers PRIVATE Qt6::Widgets)

devs_add_subfolders()
