#pragma once

#include "model/model.h"

#include <QMenu>

namespace devs::gui {

class Chart;
class Dialogs;
class Document;
class Focus;

/// What can be done with one chart. It deletes itself when it closes.
class ChartMenu : public QMenu {
  Q_OBJECT

public:
  /// `chart` shows the model's plot number `index`.
  ChartMenu(Document& document, Focus& focus, Dialogs& dialogs, Chart& chart, std::size_t index, QWidget* parent);

Q_SIGNALS:
  void exportRequested();

private:
  void addMeasuredData(const model::Plot& plot);
  void addKinds(const model::Plot& plot);
  void addSeries(const model::Plot& plot, const Focus& focus);

  Document& document_;
  Dialogs& dialogs_;
  std::size_t index_;
};

/// A user's text as the label of an action or a button, in which '&' would mark a shortcut.
QString literalLabel(QString text);

} // namespace devs::gui
