#pragma once

#include <QWidget>

namespace devs::gui {

/// A window on the pages of docs/, which are built into the program.
class Manual : public QWidget {
  Q_OBJECT

public:
  explicit Manual(QWidget* parent);
};

} // namespace devs::gui
