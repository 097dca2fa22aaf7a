#pragma once

#include "model/model.h"
#include "plots/quantities.h"
#include "session/frame.h"
#include "session/history.h"
#include "simulation/replay_task.h"

#include <QTimer>
#include <QWidget>

#include <memory>

class QCheckBox;
class QComboBox;
class QVBoxLayout;

namespace devs::gui {

class Document;
class Focus;
class ReplayTask;
class RunController;

/// A tick box for each state variable, port and field of the selected component or, with no selection, for each port
/// of the open level. A box's object name is the address that it plots.
class SeriesPicker : public QWidget {
  Q_OBJECT

public:
  SeriesPicker(Document& document, Focus& focus, RunController& run, QWidget* parent = nullptr);
  ~SeriesPicker() override;

Q_SIGNALS:
  void ticked();

private:
  void followFocus();
  [[nodiscard]] Quantities knownQuantities() const;
  void discover();
  void learnFromFrame(const Frame& frame, Quantities& quantities) const;
  void learnFromPlots(Quantities& quantities) const;
  void present(Quantities quantities);
  /// How a whole array is plotted: an aggregate, a kind of view, or nothing. And the second of those alone.
  [[nodiscard]] std::string way() const;
  [[nodiscard]] std::string view() const;
  void rebuild();
  QCheckBox* makeBox(Quantities::Source source, const std::string& name);
  void showTicks();

  Document& document_;
  Focus& focus_;
  RunController& run_;
  /// Empty if there is nothing to offer.
  std::string path_;
  Quantities quantities_;
  /// What the last trial run found, which stands until the next one ends.
  Quantities discovered_;
  QString remark_;
  QVBoxLayout* column_;
  QComboBox* way_ = nullptr;
  std::vector<std::pair<QCheckBox*, model::Series>> boxes_;
  QTimer discovery_;
  std::shared_ptr<History> trial_;
  std::unique_ptr<ReplayTask> task_;
};

} // namespace devs::gui
