#pragma once

#include "scripting/trial_runner.h"

#include <QTimer>
#include <QWidget>

#include <map>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QTreeWidget;

namespace devs::gui {

class Focus;
class InputTable;
class StatusLine;

/// Tries one type alone on a table of timed inputs. While it is in view, it runs again after every change.
class TrialPanel : public QWidget {
  Q_OBJECT

public:
  TrialPanel(Document& document, Focus& focus);

  /// A type of the model or of a plugin, with its default parameters.
  void tryType(const std::string& type);
  /// With the parameters that it has, now and after later edits.
  void tryComponent(const std::string& owner, const model::Component& component);
  /// With its parameters and its input. Keeping the result then replaces that test.
  void tryTest(const model::Test& test);
  /// A widget cannot tell this itself: a dock behind another tab still counts as visible.
  void setInView(bool inView);

private:
  void layOut();
  void keepAsTest();
  void choose(const std::string& type);
  void listTypes();
  void schedule();
  void run();
  /// As typed, or else the model's.
  [[nodiscard]] QString endTime() const;
  void showResult(const TrialResult& result);

  Document& document_;
  std::string type_;
  /// The component whose parameters are used, if any.
  std::string owner_;
  model::Id component_ = 0;
  /// What was typed for the other types.
  std::map<std::string, std::vector<Trial::Input>> keptInputs_;
  std::optional<model::Id> reworked_;
  /// What the last result would be as a test.
  std::optional<model::Test> passing_;
  std::string errorType_;
  bool inView_ = false;

  QComboBox* types_;
  QLineEdit* until_;
  QLabel* origin_;
  QPushButton* keep_;
  InputTable* inputs_;
  QTreeWidget* results_;
  StatusLine* status_;
  QTimer pause_;
  TrialRunner runner_;
};

} // namespace devs::gui
