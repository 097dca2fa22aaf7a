#pragma once

#include "model/model.h"

#include <QTimer>
#include <QWidget>

class QGridLayout;
class QLabel;
class QMenu;
class QSlider;

namespace devs::gui {

class Document;
class RunController;

/// The model's sliders. Moving one edits its parameter, and runs the model again to the same moment. It hides itself
/// while there are none.
class SliderBar : public QWidget {
  Q_OBJECT

public:
  SliderBar(Document& document, RunController& run);

  /// Lists the root's numbers, each ticked if it has a slider.
  void fillMenu(QMenu& menu);

private:
  struct Row {
    model::Slider slider;
    QSlider* handle;
    QLabel* value;
  };

  void follow();
  void addRow(const model::Slider& slider);
  void askForRange(const model::Slider& slider);
  void replace(const model::Slider& old, const std::optional<model::Slider>& fresh);
  void applyMove();

  Document& document_;
  RunController& run_;
  QGridLayout* grid_;
  std::vector<Row> rows_;
  /// The row that was moved since the last run began.
  std::optional<std::size_t> moved_;
  QTimer pause_;
  /// One drag is one undo step, and leaves one previous run.
  int gesture_ = 0;
  int appliedGesture_ = -1;
};

} // namespace devs::gui
