#include "parameters/distribution_expression.h"
#include "parameters/value_form.h"
#include "parameters/value_text.h"
#include "theme/theme.h"

#include <devs/distribution.h>
#include <devs/syntax.h>

#include <QAbstractItemView>
#include <QFormLayout>
#include <QLabel>

#include <QToolButton>
#include <algorithm>
#include <map>

namespace devs::gui {

namespace {

QString fromView(std::string_view text) { return QString::fromStdString(std::string(text)); }

/// A finite time above 0 that is typical of a duration, so that another kind starts on the same scale.
double typicalOf(const Value& duration) {
  for (const Value* candidate : {&duration, duration.find("mean"), duration.find("mode"), duration.find("scale")}) {
    if (candidate != nullptr && candidate->isNumber() && candidate->number() > 0 && candidate->number() < 1e9) {
      return candidate->number();
    }
  }
  return 1;
}

Value startingDistribution(const Distribution::Family& family, double typical) {
  const std::map<std::string_view, Value> starts{{"min", typical / 2},
                                                 {"mode", typical},
                                                 {"max", typical * 2},
                                                 {"mean", typical},
                                                 {"sd", typical / 4},
                                                 {"phases", 2},
                                                 {"shape", 1},
                                                 {"scale", typical},
                                                 {"alpha", 2},
                                                 {"beta", 2},
                                                 {"p", 0.5},
                                                 {"trials", 10},
                                                 {"values", Value::list({typical})},
                                                 {"weights", Value::list({})}};
  std::vector<Field> fields{{"distribution", family.name}};
  for (const std::string_view argument : family.arguments) {
    fields.push_back({std::string(argument), starts.at(argument)});
  }
  return Value::record(std::move(fields));
}

/// One that means the same, where that is simple to write.
std::string expressionFor(const Value& duration) {
  if (const Value* attribute = duration.find("attribute")) {
    return Syntax::spellName(attribute->text());
  }
  const QString typed = formatForTyping(duration);
  return typed.startsWith('{') || typed.contains('"') ? toText(typicalOf(duration)) : typed.toStdString();
}

class DurationForm final : public ValueForm {
public:
  DurationForm(const ParameterSpec& spec, const EditingContext& context) : attributeName_(spec.name) {
    kinds_->addItems({"fixed", "attribute", "expression"});
    kinds_->setItemData(Attribute, "The time is read from this attribute of each job.", Qt::ToolTipRole);
    kinds_->setItemData(Computed, "Worked out for each job, as in 2 + 0.5 * size + exponential(3).", Qt::ToolTipRole);
    std::size_t mostArguments = 0;
    for (const Distribution::Family& family : Distribution::families()) {
      kinds_->addItem(fromView(family.name));
      kinds_->setItemData(kinds_->count() - 1, fromView(family.help), Qt::ToolTipRole);
      mostArguments = std::max(mostArguments, family.arguments.size());
    }
    kinds_->view()->setMinimumWidth(kinds_->view()->sizeHintForColumn(0) + 24);
    connect(kinds_, &QComboBox::activated, this, [this] { changeKind(); });

    auto* top = new QHBoxLayout;
    top->addWidget(line_, 1);
    top->addWidget(kinds_, 1);
    if (context.fitToData) {
      top->addWidget(makeFitButton(context));
    }
    expression_->setFont(codeFont());
    rows_->setContentsMargins({});
    rows_->setSpacing(4);
    rows_->addRow(top);
    rows_->addRow(expression_);
    while (arguments_.size() < mostArguments) {
      auto* label = new QLabel;
      label->setProperty("tone", "muted");
      arguments_.push_back({label, makeValueLine(*this, {})});
      rows_->addRow(label, arguments_.back().line);
    }
  }

  [[nodiscard]] bool canShow(const Value& expression) const override {
    return splitDistribution(expression).has_value();
  }

  void display(const Value& given) override {
    const Value value = splitDistribution(given).value_or(given);
    shown_ = value;
    const Value* attribute = value.find("attribute");
    if (const Value* name = value.find("distribution")) {
      kinds_->setCurrentText(QString::fromStdString(name->text()));
    } else if (const Value* expression = value.find("expression")) {
      kinds_->setCurrentIndex(Computed);
      expression_->setText(QString::fromStdString(toText(*expression)));
      expression_->setCursorPosition(0);
    } else {
      kinds_->setCurrentIndex(attribute != nullptr ? Attribute : Fixed);
      line_->setText(attribute != nullptr ? QString::fromStdString(attribute->text()) : formatForTyping(value));
    }
    shownKind_ = kinds_->currentIndex();
    QLineEdit* line = shownKind_ == Computed ? expression_ : line_;
    const bool hadFocus = line_->hasFocus() || expression_->hasFocus();
    rows_->setRowVisible(expression_, shownKind_ == Computed);
    line_->setVisible(shownKind_ < Computed);
    setFocusProxy(family() == nullptr ? static_cast<QWidget*>(line) : kinds_);
    if (hadFocus) {
      setFocus();
    }
    displayArguments();
  }

  [[nodiscard]] Value read() const override {
    if (family() != nullptr) {
      return readArguments();
    }
    const QString text = (kinds_->currentIndex() == Computed ? expression_ : line_)->text().trimmed();
    if (kinds_->currentIndex() != Attribute) {
      if (text.startsWith('=') && text.size() > 1) {
        return text.toStdString();
      }
      const Value typed = readTypedDuration(text);
      // A slip in a number is not taken for an attribute's name.
      const bool isBareName =
          typed.find("expression") != nullptr && Syntax::spellName(text.toStdString()) == text.toStdString();
      if (isBareName && kinds_->currentIndex() == Fixed) {
        throw std::invalid_argument(
            QString("“%1” is not a number. For a job's attribute, type attribute(%1).").arg(text).toStdString());
      }
      return typed;
    }
    if (text.isEmpty()) {
      throw std::invalid_argument("The name of an attribute is needed.");
    }
    return Value::record({{"attribute", text.toStdString()}});
  }

private:
  enum Kind : std::uint8_t { Fixed, Attribute, Computed, FirstFamily };
  struct Argument {
    QLabel* label;
    QLineEdit* line;
  };

  [[nodiscard]] const Distribution::Family* family() const {
    const int index = kinds_->currentIndex() - FirstFamily;
    return index < 0 ? nullptr : &Distribution::families()[index];
  }

  QWidget* makeFitButton(const EditingContext& context) {
    auto* button = new QToolButton;
    button->setObjectName("fitToData");
    button->setIcon(icon("fit-data", Role::MutedText));
    button->setToolTip("Fit to Data…");
    connect(button, &QToolButton::clicked, this, [this, fit = context.fitToData] {
      fit(this, [this](const Value& duration) {
        display(duration);
        Q_EMIT finished();
      });
    });
    return button;
  }

  void displayArguments() {
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
      const bool used = family() != nullptr && index < family()->arguments.size();
      const QString name = used ? fromView(family()->arguments[index]) : QString();
      const Value* value = used ? shown_.find(family()->arguments[index]) : nullptr;
      arguments_[index].label->setText(name);
      arguments_[index].line->setObjectName(name);
      arguments_[index].line->setToolTip(used ? fromView(family()->help) : QString());
      if (value == nullptr) {
        arguments_[index].line->clear();
      } else {
        arguments_[index].line->setText(value->isText() ? QString::fromStdString(value->text())
                                                        : formatForTyping(*value));
      }
      rows_->setRowVisible(arguments_[index].line, used);
    }
  }

  [[nodiscard]] Value readArguments() const {
    std::vector<Field> fields{{"distribution", family()->name}};
    for (std::size_t index = 0; index < family()->arguments.size(); ++index) {
      if (const QString text = arguments_[index].line->text().trimmed(); !text.isEmpty()) {
        fields.push_back({std::string(family()->arguments[index]),
                          text.startsWith('=') ? text.toStdString() : readTypedValue(text)});
      }
    }
    return joinDistribution(Value::record(std::move(fields)));
  }

  void changeKind() {
    if (kinds_->currentIndex() == shownKind_) {
      return;
    }
    if (family() != nullptr) {
      display(startingDistribution(*family(), typicalOf(shown_)));
    } else if (kinds_->currentIndex() == Computed) {
      display(Value::record({{"expression", expressionFor(shown_)}}));
    } else {
      display(kinds_->currentIndex() == Fixed ? typicalOf(shown_) : Value::record({{"attribute", attributeName_}}));
    }
    Q_EMIT finished();
  }

  /// What an attribute is first called.
  std::string attributeName_;
  QFormLayout* rows_ = new QFormLayout(this);
  QLineEdit* line_ = makeValueLine(*this, "value");
  QLineEdit* expression_ = makeValueLine(*this, "formula");
  QComboBox* kinds_ = new SteadyComboBox("kind");
  std::vector<Argument> arguments_;
  Value shown_;
  int shownKind_ = Fixed;
};

} // namespace

ValueForm* makeDurationForm(const ParameterSpec& spec, const EditingContext& context) {
  return new DurationForm(spec, context);
}

} // namespace devs::gui
