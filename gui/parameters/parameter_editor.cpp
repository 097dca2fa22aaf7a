#include "parameters/parameter_editor.h"

#include "model/binding.h"
#include "model/literals.h"
#include "model/model.h"
#include "parameters/value_form.h"
#include "parameters/value_text.h"
#include "theme/theme.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QStyle>
#include <QToolButton>

#include <cmath>

namespace devs::gui {

namespace {

/// Why `spec` refuses `value`, or nothing. Only a check of the whole model can judge an expression.
QString problemWith(const ParameterSpec& spec, const Value& value, const Calendar& calendar) {
  try {
    if (!model::isExpression(value)) {
      model::bindParameter(spec, value, {calendar}, std::nullopt);
    }
    return {};
  } catch (const ParameterError& error) {
    // The editor's place already says which parameter it is.
    const QString said = QString(error.what()).section("' ", 1);
    const QString reason = said.startsWith("is not valid: ") ? said.section(": ", 1) : "It " + said;
    return reason.left(1).toUpper() + reason.mid(1) + '.';
  }
}

QString helpOf(const ParameterSpec& spec) {
  QStringList lines{QString::fromStdString(spec.help)};
  if (spec.minimum > 0 && spec.minimum <= std::numeric_limits<double>::min()) {
    lines << "Above 0.";
  } else if (std::isfinite(spec.minimum)) {
    lines << "At least " + formatForTyping(spec.minimum) + '.';
  }
  if (std::isfinite(spec.maximum)) {
    lines << "At most " + formatForTyping(spec.maximum) + '.';
  }
  if (spec.meaning == Meaning::Attributes) {
    lines << "A value can be written as exponential(8), attribute(size) or 2 * size + 1.";
  }
  return lines.join(' ').trimmed();
}

} // namespace

struct ParameterEditor::Parts {
  ParameterEditor& editor;
  ParameterSpec spec;
  Value value;
  /// What leaving an expression goes back to.
  Value lastPlain;
  ValueForm* form;
  std::function<Calendar()> calendar;
  ValueForm* expression = makeExpressionForm();
  QToolButton* toggle = new QToolButton;
  QLabel* rejection = new QLabel;

  /// A file has no other way to write infinity.
  [[nodiscard]] Value shown() const { return value == Value("=inf") ? std::numeric_limits<double>::infinity() : value; }
  [[nodiscard]] ValueForm* formForValue() const {
    return (model::isExpression(shown()) && !form->canShow(shown())) ||
                   !problemWith(spec, shown(), calendar()).isEmpty()
               ? expression
               : form;
  }

  void reject(const QString& reason) const {
    rejection->setText(reason);
    rejection->setVisible(!reason.isEmpty());
    for (QWidget* control : {form->focusProxy(), expression->focusProxy()}) {
      if (control != nullptr && control->property("invalid").toBool() == reason.isEmpty()) {
        control->setProperty("invalid", !reason.isEmpty());
        control->style()->polish(control);
      }
    }
  }

  void switchTo(ValueForm* active) const {
    ValueForm* other = active == form ? expression : form;
    const bool hadFocus = other->isAncestorOf(editor.window()->focusWidget()) && !other->isHidden();
    active->show();
    editor.setFocusProxy(active);
    if (hadFocus) {
      active->setFocus();
    }
    other->hide();
    toggle->setChecked(active == expression);
  }

  void display() {
    ValueForm* active = formForValue();
    if (active == form) {
      lastPlain = shown();
    }
    active->display(shown());
    switchTo(active);
    reject(problemWith(spec, shown(), calendar()));
  }

  void commit(const ValueForm& source) {
    try {
      const Value typed = source.read();
      const QString objection = problemWith(spec, typed, calendar());
      reject(objection);
      if (objection.isEmpty()) {
        // A grid keeps its rows as they were typed, so that the user can go on to the next cell.
        accept(typed, &source == form && spec.meaning != Meaning::TimedRows &&
                          (spec.kind == ParameterKind::List || spec.kind == ParameterKind::Record ||
                           spec.kind == ParameterKind::Table));
      }
    } catch (const std::invalid_argument& error) {
      reject(error.what());
    }
  }

  void accept(const Value& accepted, bool keepForm) {
    const bool changed = accepted != shown();
    if (changed) {
      value = accepted;
    }
    if (keepForm) {
      lastPlain = accepted;
    } else {
      display();
    }
    if (changed) {
      Q_EMIT editor.edited(accepted);
    }
  }

  void toggleExpression(bool on) {
    if (!on) {
      accept(Value(lastPlain), false);
      return;
    }
    expression->display(model::isExpression(value) ? value : '=' + model::formatLua(value));
    switchTo(expression);
    reject({});
    expression->setFocus();
  }
};

ParameterEditor::ParameterEditor(ParameterSpec spec, const Value& value, const EditingContext& context, QWidget* parent)
    : QWidget(parent) {
  setObjectName(QString::fromStdString(spec.name));
  if (const QString help = helpOf(spec); !help.isEmpty()) {
    setToolTip(plainToolTip(help));
  }
  ValueForm* form = makeValueForm(spec, context);
  const Value plain = spec.defaultValue.isNone() || model::isExpression(spec.defaultValue) ? 0 : spec.defaultValue;
  parts_ = std::make_unique<Parts>(*this, std::move(spec), value, plain, form, context.calendar);

  parts_->toggle->setObjectName("useExpression");
  parts_->toggle->setIcon(icon("expression", Role::MutedText));
  parts_->toggle->setCheckable(true);
  // A click takes the focus first, which finishes the edit under way.
  parts_->toggle->setFocusPolicy(Qt::StrongFocus);
  parts_->toggle->setToolTip("Write it as a Lua expression, which can use the enclosing type's parameters");
  connect(parts_->toggle, &QToolButton::clicked, this, [this](bool on) { parts_->toggleExpression(on); });
  parts_->rejection->setObjectName("refusal");
  parts_->rejection->setProperty("tone", "error");
  parts_->rejection->setTextFormat(Qt::PlainText);
  parts_->rejection->setWordWrap(true);
  parts_->rejection->setMinimumWidth(1);

  auto* layout = new QGridLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(2);
  layout->setColumnStretch(0, 1);
  for (ValueForm* source : {form, parts_->expression}) {
    layout->addWidget(source, 0, 0);
    connect(source, &ValueForm::finished, this, [this, source] { parts_->commit(*source); });
    connect(source, &ValueForm::rejected, this, [this](const QString& reason) { parts_->reject(reason); });
  }
  layout->addWidget(parts_->toggle, 0, 1, Qt::AlignTop);
  layout->addWidget(parts_->rejection, 1, 0, 1, 2);
  parts_->display();
}

ParameterEditor::~ParameterEditor() {
  // A line that loses the focus as it is destroyed would finish its edit.
  parts_->form->disconnect(this);
  parts_->expression->disconnect(this);
}

void ParameterEditor::setValue(const Value& value) {
  if (value != parts_->value) {
    parts_->value = value;
    parts_->display();
  }
}

const Value& ParameterEditor::value() const { return parts_->value; }

void ParameterEditor::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) {
    parts_->display();
  } else {
    QWidget::keyPressEvent(event);
  }
}

} // namespace devs::gui
