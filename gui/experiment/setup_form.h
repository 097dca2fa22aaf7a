#pragma once

#include "model/model.h"

#include <QWidget>

#include <functional>

class QLineEdit;
class QSpinBox;

namespace devs::gui {

class Document;
class EntryList;

/// Edits the experiment that is saved with the model. Each change is an undo step.
class SetupForm : public QWidget {
  Q_OBJECT

public:
  explicit SetupForm(Document& document);

  /// Takes up what is being typed.
  void commit();
  /// Why the typed warm-up was not taken up, if it was not.
  [[nodiscard]] const QString& complaint() const { return complaint_; }

Q_SIGNALS:
  void complaintChanged();

private:
  void showSetup();
  void edit(const QString& label, const std::function<void(model::Experiment&)>& change, const QString& mergeKey = {});
  void takeWarmup();
  void complain(const QString& complaint);

  Document& document_;
  EntryList* factors_;
  EntryList* responses_;
  QSpinBox* replications_;
  QLineEdit* warmup_;
  QString complaint_;
};

} // namespace devs::gui
