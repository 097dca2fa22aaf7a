#pragma once

#include "parameters/parameter_editor.h"

#include <QComboBox>
#include <QLineEdit>

namespace devs::gui {

/// The controls for one kind of value, within a ParameterEditor.
class ValueForm : public QWidget {
  Q_OBJECT

public:
  /// Whether `display` takes this expression too.
  [[nodiscard]] virtual bool canShow(const Value& /*expression*/) const { return false; }
  /// `value` is of the form's kind.
  virtual void display(const Value& value) = 0;
  /// Throws std::invalid_argument, with a message for the user.
  [[nodiscard]] virtual Value read() const = 0;

Q_SIGNALS:
  void finished();
  void rejected(const QString& reason);

protected:
  /// Makes `control` the whole of the form.
  void fillWith(QWidget* control);
};

/// Calls `finished` on Enter or when the focus leaves, if the user changed the text.
QLineEdit* makeValueLine(ValueForm& form, const QString& name);

/// Leaves the wheel to the panel that it is in, so that scrolling never edits a model.
class SteadyComboBox : public QComboBox {
public:
  explicit SteadyComboBox(const QString& name);

protected:
  void wheelEvent(QWheelEvent* event) override;
};

/// The line for expressions, and for values that the parameter's own form cannot show.
ValueForm* makeExpressionForm();
ValueForm* makeDurationForm(const ParameterSpec& spec, const EditingContext& context);
/// For a List, a Record or a Table.
ValueForm* makeGridForm(const ParameterSpec& spec, const EditingContext& context);
/// For `Meaning::TimedRows`.
ValueForm* makeTableForm(const EditingContext& context);
/// For `Meaning::Lines`.
ValueForm* makeLinesForm(const EditingContext& context);
ValueForm* makeValueForm(const ParameterSpec& spec, const EditingContext& context);

} // namespace devs::gui
