#include "parameters/value_form.h"

#include "model/model.h"
#include "parameters/value_text.h"
#include "theme/theme.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QWheelEvent>

namespace devs::gui {

namespace {

class CheckForm final : public ValueForm {
public:
  CheckForm() {
    box_->setObjectName("check");
    fillWith(box_);
    connect(box_, &QCheckBox::clicked, this, &ValueForm::finished);
  }
  void display(const Value& value) override { box_->setChecked(value.boolean()); }
  [[nodiscard]] Value read() const override { return box_->isChecked(); }

private:
  QCheckBox* box_ = new QCheckBox;
};

class ChoiceForm final : public ValueForm {
public:
  explicit ChoiceForm(const ParameterSpec& spec) {
    for (const std::string& choice : spec.choices) {
      box_->addItem(QString::fromStdString(choice));
    }
    fillWith(box_);
    connect(box_, &QComboBox::activated, this, &ValueForm::finished);
  }
  void display(const Value& value) override { box_->setCurrentText(QString::fromStdString(value.text())); }
  [[nodiscard]] Value read() const override { return box_->currentText().toStdString(); }

private:
  QComboBox* box_ = new SteadyComboBox("choice");
};

/// In any such line, a leading '=' makes an expression.
class LineForm final : public ValueForm {
public:
  /// `word` is what a number's parameter takes besides numbers, such as "auto".
  LineForm(ParameterKind kind, const QString& name, QString word = {})
      : kind_(kind), word_(std::move(word)), line_(makeValueLine(*this, name)) {
    fillWith(line_);
  }

  void display(const Value& value) override {
    const bool verbatim = (kind_ == ParameterKind::Text && value.isText()) || model::isExpression(value);
    line_->setText(verbatim ? QString::fromStdString(value.text()) : formatForTyping(value));
    line_->setCursorPosition(0);
  }

  [[nodiscard]] Value read() const override {
    const QString text = line_->text();
    if (text.trimmed() == "=") {
      throw std::invalid_argument("An expression is needed after the '='.");
    }
    if (text.trimmed().startsWith('=')) {
      return text.trimmed().toStdString();
    }
    if (kind_ == ParameterKind::Text) {
      return text.toStdString();
    }
    if (!word_.isEmpty() && (text.trimmed().isEmpty() || text.trimmed().toLower() == word_)) {
      return word_.toStdString();
    }
    if (kind_ == ParameterKind::Real) {
      return readTypedNumberOrTime(text);
    }
    return kind_ == ParameterKind::Any ? readTypedValue(text) : readTypedNumber(text);
  }

private:
  ParameterKind kind_;
  QString word_;
  QLineEdit* line_;
};

} // namespace

void ValueForm::fillWith(QWidget* control) {
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(control);
  setFocusProxy(control);
}

QLineEdit* makeValueLine(ValueForm& form, const QString& name) {
  auto* line = new QLineEdit(&form);
  line->setObjectName(name);
  line->setMaxLength(std::numeric_limits<int>::max());
  QObject::connect(line, &QLineEdit::editingFinished, &form, [line, &form] {
    if (line->isModified()) {
      line->setModified(false);
      Q_EMIT form.finished();
    }
  });
  return line;
}

SteadyComboBox::SteadyComboBox(const QString& name) {
  setObjectName(name);
  setFocusPolicy(Qt::StrongFocus);
  setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(5);
  setMaxVisibleItems(20);
}

void SteadyComboBox::wheelEvent(QWheelEvent* event) { event->ignore(); }

ValueForm* makeExpressionForm() {
  auto* form = new LineForm(ParameterKind::Any, "expression");
  form->focusProxy()->setFont(codeFont());
  return form;
}

ValueForm* makeValueForm(const ParameterSpec& spec, const EditingContext& context) {
  if (spec.meaning == Meaning::NativeCode) {
    return new LineForm(ParameterKind::Text, "value");
  }
  switch (spec.kind) {
  case ParameterKind::Boolean:
    return new CheckForm;
  case ParameterKind::Choice:
    return new ChoiceForm(spec);
  case ParameterKind::Duration:
    return makeDurationForm(spec, context);
  case ParameterKind::List:
  case ParameterKind::Record:
  case ParameterKind::Table:
    return spec.meaning == Meaning::TimedRows ? makeTableForm(context) : makeGridForm(spec, context);
  case ParameterKind::Real:
    return new LineForm(spec.kind, "value", spec.defaultValue.isText() ? spec.defaultValue.text().c_str() : "");
  default:
    return spec.meaning == Meaning::Lines ? makeLinesForm(context) : new LineForm(spec.kind, "value");
  }
}

} // namespace devs::gui
