#pragma once

#include "experiment/design.h"

#include <QWidget>

#include <functional>

class QBoxLayout;
class QLineEdit;

namespace devs::gui {

class Document;
class ResponseFinder;

/// Edits one task's part of the experiment that is saved with the model. Each change is an undo step.
class SetupForm : public QWidget {
  Q_OBJECT

public:
  SetupForm(experiment::Task task, Document& document);

  /// Takes up what is being typed.
  void commit();
  /// Why a typed number was not taken up, if it was not.
  [[nodiscard]] const QString& problem() const { return problem_; }

Q_SIGNALS:
  void problemChanged();

protected:
  void showEvent(QShowEvent* event) override;

private:
  using Setup = model::Experiment;
  /// Gives the same part of any set-up.
  template <class Part> using Pick = std::function<Part&(Setup&)>;

  void addFactors(const Pick<std::vector<std::string>>& pick);
  void addScenarios();
  void addResponses();
  void addGoal();
  void addSeries();
  void addNumbers();
  QBoxLayout* addRow();
  /// `write` may throw std::invalid_argument.
  QLineEdit* addLine(QBoxLayout* row, const char* name, const QString& label,
                     const std::function<QString(const Setup&)>& read,
                     const std::function<void(Setup&, const QString&)>& write);
  void addCount(QBoxLayout* row, const char* name, const QString& label, const Pick<std::optional<std::int64_t>>& pick,
                std::size_t byDefault, const QString& help);
  void showSetup();
  void edit(const QString& label, const std::function<void(Setup&)>& change, const QString& mergeKey = {});
  void showProblem(const QString& problem);

  experiment::Task task_;
  Document& document_;
  ResponseFinder* finder_;
  QBoxLayout* column_;
  /// Each shows its part of a copy of the set-up.
  std::vector<std::function<void(Setup&)>> followers_;
  QString problem_;
};

} // namespace devs::gui
