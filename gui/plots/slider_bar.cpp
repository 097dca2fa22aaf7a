#include "plots/slider_bar.h"

#include "document/document.h"
#include "model/address.h"
#include "parameters/value_text.h"
#include "plots/chart_menu.h"
#include "plots/figures.h"
#include "session/histogram.h"
#include "simulation/run_controller.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>
#include <QToolButton>

namespace devs::gui {
namespace {

bool isSlidable(const Value& value) { return value.isNumber() && std::abs(value.number()) < 1e300; }

double stepOf(const model::Slider& slider) {
  constexpr double mostNotches = 1e6;
  const double range = slider.maximum - slider.minimum;
  return std::max(slider.step.value_or(range / 100), range / mostNotches);
}

Value valueAt(const model::Slider& slider, int notch) {
  // Rounded, so that three steps of 0.1 make 0.3.
  const double raw = slider.minimum + notch * stepOf(slider);
  const double number = std::abs(raw) < stepOf(slider) * 1e-9 ? 0 : QString::number(raw, 'g', 12).toDouble();
  const bool isWhole = number == std::round(number) && std::abs(number) < 1e15;
  return isWhole ? Value(static_cast<std::int64_t>(number)) : Value(number);
}

/// From near nothing to twice the present value.
model::Slider usualSlider(const model::Parameter& parameter) {
  const double value = parameter.value.number();
  const bool isWhole = parameter.value.kind() == Value::Kind::Integer;
  const double reach = std::max(2 * std::abs(value), isWhole ? 5.0 : 0.0);
  const double step = std::max(roundedUp((reach > 0 ? reach : 1) / 200), isWhole ? 1.0 : 0.0);
  model::Slider slider{.parameter = model::Address::of("/", parameter.name).formatForSetting(),
                       .minimum = step,
                       .maximum = reach,
                       .step = step};
  if (value < 0) {
    slider.minimum = -reach;
    slider.maximum = -step;
  } else if (value == 0) {
    slider.minimum = 0;
    slider.maximum = std::max(reach, 1.0);
  }
  return slider;
}

} // namespace

SliderBar::SliderBar(Document& document, RunController& run)
    : document_(document), run_(run), grid_(new QGridLayout(this)) {
  setObjectName("sliderBar");
  grid_->setContentsMargins(6, 2, 10, 2);
  grid_->setVerticalSpacing(0);
  pause_.setSingleShot(true);
  pause_.setInterval(50);
  connect(&pause_, &QTimer::timeout, this, &SliderBar::applyMove);
  connect(&document, &Document::changed, this, &SliderBar::follow);
  connect(&document, &Document::wasReset, this, &SliderBar::follow);
  hide();
  follow();
}

void SliderBar::fillMenu(QMenu& menu) {
  menu.clear();
  const model::Model& model = document_.model();
  const model::Type* root = model.findType(model.root);
  for (const model::Parameter& parameter :
       root != nullptr ? std::span(root->parameters) : std::span<const model::Parameter>()) {
    if (!isSlidable(parameter.value)) {
      continue;
    }
    const auto found = std::ranges::find(model.sliders, &parameter,
                                         [&](const model::Slider& each) { return parameterOf(model, each); });
    const model::Slider slider = found != model.sliders.end() ? *found : usualSlider(parameter);
    QAction* action =
        menu.addAction(literalLabel(QString::fromStdString(parameter.name)), this,
                       [this, slider](bool wanted) { replace(slider, wanted ? std::optional(slider) : std::nullopt); });
    action->setObjectName("slider." + QString::fromStdString(parameter.name));
    action->setCheckable(true);
    action->setChecked(found != model.sliders.end());
  }
  if (menu.isEmpty()) {
    menu.addAction(tr("The root has no parameter that is a number"))->setEnabled(false);
  }
}

void SliderBar::replace(const model::Slider& old, const std::optional<model::Slider>& fresh) {
  document_.edit(fresh ? tr("Set Slider") : tr("Remove Slider"), [&](model::Model& model) {
    auto place = std::ranges::find(model.sliders, old);
    place = place == model.sliders.end() ? place : model.sliders.erase(place);
    if (fresh) {
      model.sliders.insert(place, *fresh);
    }
  });
}

void SliderBar::follow() {
  const model::Model& model = document_.model();
  std::vector<model::Slider> sliders = model.sliders;
  std::erase_if(sliders, [&](const model::Slider& slider) {
    return !slider.hasRange() || parameterOf(model, slider) == nullptr;
  });
  if (!std::ranges::equal(rows_, sliders, {}, &Row::slider)) {
    rows_.clear();
    moved_.reset();
    for (QWidget* old : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
      old->hide();
      old->setParent(nullptr);
      old->deleteLater();
    }
    std::ranges::for_each(sliders, std::bind_front(&SliderBar::addRow, this));
    setHidden(rows_.empty());
  }
  for (const auto& [slider, handle, label] : rows_) {
    const Value& value = parameterOf(model, slider)->value;
    const QSignalBlocker quiet(handle);
    handle->setEnabled(isSlidable(value));
    if (!handle->isSliderDown()) {
      label->setText(isSlidable(value) ? numberText(value.number()) : QString());
      handle->setValue(
          isSlidable(value)
              ? qRound((std::clamp(value.number(), slider.minimum, slider.maximum) - slider.minimum) / stepOf(slider))
              : 0);
    }
  }
}

void SliderBar::addRow(const model::Slider& slider) {
  const QString name = QString::fromStdString(parameterOf(document_.model(), slider)->name);
  auto* button = new QToolButton;
  button->setObjectName("sliderRange." + name);
  button->setText(literalLabel(name));
  button->setToolTip(tr("Set this slider's range"));
  connect(button, &QToolButton::clicked, this, [this, slider] { askForRange(slider); });
  auto* handle = new QSlider(Qt::Horizontal);
  handle->setObjectName("sliderHandle." + name);
  handle->setAccessibleName(name);
  handle->setRange(0, static_cast<int>((slider.maximum - slider.minimum) / stepOf(slider) + 1e-6));
  handle->setPageStep(std::max(handle->maximum() / 10, 1));
  auto* value = new QLabel;
  value->setMinimumWidth(fontMetrics().horizontalAdvance("-0.0000"));
  const std::size_t index = rows_.size();
  connect(handle, &QSlider::sliderPressed, this, [this] { ++gesture_; });
  connect(handle, &QSlider::valueChanged, this, [=, this](int notch) {
    gesture_ += handle->isSliderDown() ? 0 : 1;
    value->setText(numberText(valueAt(slider, notch).number()));
    moved_ = index;
    if (!pause_.isActive()) {
      pause_.start();
    }
  });
  constexpr int inARow = 3;
  const int row = static_cast<int>(index) / inARow;
  const int column = 3 * (static_cast<int>(index) % inARow);
  grid_->addWidget(button, row, column);
  grid_->addWidget(handle, row, column + 1);
  grid_->addWidget(value, row, column + 2);
  rows_.push_back({slider, handle, value});
}

void SliderBar::applyMove() {
  if (!moved_) {
    return;
  }
  const Row row = rows_[*std::exchange(moved_, std::nullopt)];
  const std::string name = parameterOf(document_.model(), row.slider)->name;
  const auto set = [&](model::Type& root) {
    std::ranges::find(root.parameters, name, &model::Parameter::name)->value = valueAt(row.slider, row.handle->value());
  };
  if (document_.editType(document_.model().root, tr("Set %1").arg(QString::fromStdString(name)), set,
                         QString("slider %1").arg(gesture_))) {
    run_.rerun(std::exchange(appliedGesture_, gesture_) == gesture_);
  }
}

void SliderBar::askForRange(const model::Slider& slider) {
  auto* dialog = new QDialog(window());
  dialog->setObjectName("sliderRange");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("Slider's Range"));
  auto* form = new QFormLayout(dialog);
  const auto addField = [form](const char* name, const QString& label, double number) {
    auto* field = new QLineEdit(formatForTyping(number));
    field->setObjectName(name);
    form->addRow(label, field);
    return field;
  };
  const QLineEdit* from = addField("sliderFrom", tr("&From"), slider.minimum);
  const QLineEdit* to = addField("sliderTo", tr("&To"), slider.maximum);
  const QLineEdit* step = addField("sliderStep", tr("&Step"), stepOf(slider));
  auto* problem = new QLabel;
  problem->setProperty("tone", "error");
  problem->setTextFormat(Qt::PlainText);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  form->addRow(problem);
  form->addRow(buttons);
  connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  connect(buttons, &QDialogButtonBox::accepted, this, [=, this] {
    try {
      const model::Slider fresh{slider.parameter, readTypedNumber(from->text()).number(),
                                readTypedNumber(to->text()).number(), readTypedAmount(step->text()), slider.unknown};
      if (!fresh.hasRange() || !isSlidable(fresh.maximum - fresh.minimum)) {
        throw std::invalid_argument("Give a finite range, from low to high, and a step above 0.");
      }
      replace(slider, fresh);
      dialog->accept();
    } catch (const std::invalid_argument& error) {
      problem->setText(error.what());
    }
  });
  dialog->open();
}

} // namespace devs::gui
