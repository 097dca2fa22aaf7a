#include "parameters/distribution_expression.h"
#include "parameters/value_form.h"
#include "parameters/value_text.h"

#include <devs/distribution.h>

#include <QAbstractItemView>
#include <QFormLayout>
#include <QLabel>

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

class DurationForm final : public ValueForm {
public:
  explicit DurationForm(const ParameterSpec& spec) : attributeName_(spec.name) {
    kinds_->addItems({"fixed", "attribute"});
    kinds_->setItemData(Attribute, "The time is read from this attribute of each job.", Qt::ToolTipRole);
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
    rows_->setContentsMargins({});
    rows_->setSpacing(4);
    rows_->addRow(top);
    while (arguments_.size() < mostArguments) {
      auto* label = new QLabel;
      label->setProperty("tone", "muted");
      arguments_.push_back({label, makeValueLine(*this, {})});
      rows_->addRow(label, arguments_.back().line);
    }
  }

  [[nodiscard]] bool spellsOut(const Value& expression) const override {
    return splitDistribution(expression).has_value();
  }

  void display(const Value& given) override {
    const Value value = shown_ = splitDistribution(given).value_or(given);
    const Value* attribute = value.find("attribute");
    if (const Value* name = value.find("distribution")) {
      kinds_->setCurrentText(QString::fromStdString(name->text()));
    } else {
      kinds_->setCurrentIndex(attribute != nullptr ? Attribute : Fixed);
      line_->setText(attribute != nullptr ? QString::fromStdString(attribute->text()) : typedSpelling(value));
    }
    shownKind_ = kinds_->currentIndex();
    line_->setVisible(family() == nullptr);
    setFocusProxy(family() == nullptr ? static_cast<QWidget*>(line_) : kinds_);
    displayArguments();
  }

  [[nodiscard]] Value read() const override {
    if (family() != nullptr) {
      return readArguments();
    }
    const QString text = line_->text().trimmed();
    if (kinds_->currentIndex() == Fixed) {
      const bool expression = text.startsWith('=') && text.size() > 1;
      return expression ? text.toStdString() : text.endsWith(')') ? readTypedValue(text) : readTypedNumber(text);
    }
    if (text.isEmpty()) {
      throw std::invalid_argument("The name of an attribute is needed.");
    }
    return Value::record({{"attribute", text.toStdString()}});
  }

private:
  enum Kind : std::uint8_t { Fixed, Attribute, FirstFamily };
  struct Argument {
    QLabel* label;
    QLineEdit* line;
  };

  [[nodiscard]] const Distribution::Family* family() const {
    const int index = kinds_->currentIndex() - FirstFamily;
    return index < 0 ? nullptr : &Distribution::families()[index];
  }

  void displayArguments() {
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
      const bool used = family() != nullptr && index < family()->arguments.size();
      const QString name = used ? fromView(family()->arguments[index]) : QString();
      const Value* value = used ? shown_.find(family()->arguments[index]) : nullptr;
      arguments_[index].label->setText(name);
      arguments_[index].line->setObjectName(name);
      arguments_[index].line->setToolTip(used ? fromView(family()->help) : QString());
      arguments_[index].line->setText(value == nullptr  ? QString()
                                      : value->isText() ? QString::fromStdString(value->text())
                                                        : typedSpelling(*value));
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
    } else {
      display(kinds_->currentIndex() == Fixed ? typicalOf(shown_) : Value::record({{"attribute", attributeName_}}));
    }
    Q_EMIT finished();
  }

  /// What an attribute is first called.
  std::string attributeName_;
  QFormLayout* rows_ = new QFormLayout(this);
  QLineEdit* line_ = makeValueLine(*this, "value");
  QComboBox* kinds_ = new SteadyComboBox("kind");
  std::vector<Argument> arguments_;
  Value shown_;
  int shownKind_ = Fixed;
};

} // namespace

ValueForm* makeDurationForm(const ParameterSpec& spec) { return new DurationForm(spec); }

} // namespace devs::gui
