#pragma once

#include "parameters/editing_context.h"

#include <devs/parameter.h>

#include <QWidget>

#include <memory>

namespace devs::gui {

/// Edits one parameter with the controls that suit its kind, or as an `=expression`. It has no name label.
/// What the spec refuses is explained under the controls, and is never passed on.
class ParameterEditor : public QWidget {
  Q_OBJECT

public:
  /// Its object name is the parameter's. A script's or a coupled type's parameter has the kind `Any`.
  ParameterEditor(ParameterSpec spec, const Value& value, const EditingContext& context, QWidget* parent = nullptr);
  ~ParameterEditor() override;

  /// Shows a value, as after an undo, without `edited`. The value that is already shown changes nothing.
  void setValue(const Value& value);
  /// The last value that was set or accepted.
  [[nodiscard]] const Value& value() const;

Q_SIGNALS:
  /// The user finished an edit that changed the value. The receiver may call `setValue`, or `deleteLater`.
  void edited(const devs::Value& value);

protected:
  /// Escape drops what was typed but not accepted.
  void keyPressEvent(QKeyEvent* event) override;

private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

} // namespace devs::gui
