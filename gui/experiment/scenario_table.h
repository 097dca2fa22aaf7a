#pragma once

#include "model/model.h"

#include <QWidget>

class QMenu;
class QTableWidget;

namespace devs::gui {

class Document;

/// Edits named scenarios: a row for each, and a column for each parameter that any of them sets.
class ScenarioTable : public QWidget {
  Q_OBJECT

public:
  explicit ScenarioTable(const Document& document);

  void setScenarios(const std::vector<model::Scenario>& scenarios);

Q_SIGNALS:
  void edited(const std::vector<devs::model::Scenario>& scenarios);
  void rejected(const QString& reason);

private:
  void fillMenu();
  void addScenario();
  /// With its present value in each row.
  void addParameter(const std::string& setting);
  void takeCell(int row, int column);
  void removeScenario();

  const Document& document_;
  std::vector<model::Scenario> scenarios_;
  std::vector<std::string> parameters_;
  QTableWidget* table_;
  QMenu* menu_;
  QWidget* remove_;
};

} // namespace devs::gui
