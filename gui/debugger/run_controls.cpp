#include "debugger/run_controls.h"

#include "debugger/wording.h"
#include "document/document.h"
#include "parameters/value_text.h"
#include "theme/shortening.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QSettings>
#include <QToolTip>

#include <array>

namespace devs::gui {
namespace {

/// Rounds a second at each notch of the speed slider. The notch after the last is full speed.
constexpr std::array notchRates{0.5, 1.0, 2.0, 5.0, 15.0, 100.0, 1000.0, 10'000.0};
constexpr int fullSpeedNotch = notchRates.size();
constexpr int slowStartNotch = 2;
constexpr auto speedSetting = "run/speed";

constexpr int timeSliderNotches = 10'000;

} // namespace

EndTimeField::EndTimeField(Document& document) : document_(document) {
  setObjectName("endTime");
  setAccessibleName(tr("End time"));
  setPlaceholderText(tr("no end"));
  setToolTip(tr("The run includes the step at this time. With none, it ends when nothing is scheduled."));
  widenWithText(*this, "0000000");
  connect(this, &QLineEdit::editingFinished, this, &EndTimeField::enter);
  connect(&document, &Document::wasReset, this, &EndTimeField::showModel);
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.simulation) {
      showModel();
    }
  });
  showModel();
}

void EndTimeField::showModel() {
  const std::optional<double> until = document_.model().simulation.until;
  setText(until ? formatForTyping(*until) : QString());
  markInvalid(this, false);
}

void EndTimeField::enter() {
  if (!isModified()) {
    return;
  }
  std::optional<double> until;
  try {
    until = readTypedEndTime(text(), document_.model().simulation.calendar());
  } catch (const std::invalid_argument& error) {
    markInvalid(this, true);
    QToolTip::showText(mapToGlobal(rect().bottomLeft()), plainToolTip(QString::fromUtf8(error.what())), this);
    return;
  }
  document_.edit(tr("Set the end time"), [&](model::Model& model) { model.simulation.until = until; });
  showModel();
}

SpeedControl::SpeedControl(RunController& run)
    : run_(run), slider_(new QSlider(Qt::Horizontal)), label_(plainLabel("speedText", "muted")) {
  slider_->setObjectName("speed");
  slider_->setAccessibleName(tr("Speed"));
  slider_->setToolTip(tr("Speed, from slow motion to full speed"));
  slider_->setRange(0, fullSpeedNotch);
  slider_->setPageStep(1);
  slider_->setFixedWidth(90);
  slider_->setValue(QSettings().value(speedSetting, fullSpeedNotch).toInt());
  label_->setFixedWidth(fontMetrics().horizontalAdvance(tr("%1 rounds/s").arg(100'000)));

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(slider_);
  layout->addWidget(label_);
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);

  connect(slider_, &QSlider::valueChanged, this, [this](int notch) {
    QSettings().setValue(speedSetting, notch);
    isStartingSlowly_ = false;
    nextNotch_.stop();
    setRealTime(std::nullopt);
  });
  nextNotch_.setSingleShot(true);
  connect(&nextNotch_, &QTimer::timeout, this, [this] {
    showNotch(slider_->value() + 1);
    followSlowStart();
  });
  connect(&run, &RunController::stateChanged, this, &SpeedControl::followSlowStart);
  setRealTime(std::nullopt);
}

void SpeedControl::expectFirstRun() { isFirstRun_ = true; }

void SpeedControl::run() {
  if (nextNotch_.isActive()) {
    showNotch(fullSpeedNotch);
    Q_EMIT skippedSlowStart();
    return; // Asking it to run as well could take it past a breakpoint that it has just met.
  }
  const bool startsSlowly =
      std::exchange(isFirstRun_, false) && !QSettings().contains(speedSetting) && !secondsPerUnit_;
  if (startsSlowly) {
    showNotch(slowStartNotch);
    Q_EMIT startedSlowly();
  }
  // A new run begins with a reset, which must not end the slow start.
  const bool wasStartingSlowly = std::exchange(isStartingSlowly_, false);
  run_.run();
  isStartingSlowly_ = wasStartingSlowly;
  followSlowStart();
}

void SpeedControl::showNotch(int notch) {
  const QSignalBlocker quiet(slider_);
  slider_->setValue(notch);
  isStartingSlowly_ = notch < fullSpeedNotch;
  nextNotch_.stop();
  setRealTime(secondsPerUnit_);
}

void SpeedControl::followSlowStart() {
  if (!isStartingSlowly_) {
    return;
  }
  if (run_.state() == RunState::Running) {
    if (!nextNotch_.isActive()) {
      nextNotch_.start(slider_->value() <= slowStartNotch + 1 ? 4000 : 1000);
    }
  } else if (run_.state() == RunState::Paused && !run_.outdated()) {
    nextNotch_.stop();
  } else {
    showNotch(fullSpeedNotch);
  }
}

void SpeedControl::setRealTime(std::optional<double> secondsPerUnit) {
  secondsPerUnit_ = secondsPerUnit;
  if (secondsPerUnit) {
    run_.setPace({.kind = Pace::Kind::SecondsPerUnit, .rate = *secondsPerUnit});
    label_->setText(tr("%1 s a unit").arg(*secondsPerUnit));
  } else if (slider_->value() == fullSpeedNotch) {
    run_.setPace({});
    label_->setText(tr("full speed"));
  } else {
    const double rate = notchRates.at(slider_->value());
    run_.setPace({.kind = Pace::Kind::RoundsPerSecond, .rate = rate});
    label_->setText(rate == 1 ? tr("1 round/s") : tr("%1 rounds/s").arg(rate));
  }
  Q_EMIT changed();
}

void SpeedControl::shift(int notches) { slider_->setValue(slider_->value() + notches); }

TimeSlider::TimeSlider(RunController& run) : QSlider(Qt::Horizontal), run_(run) {
  setObjectName("timeSlider");
  setAccessibleName(tr("Time"));
  setToolTip(tr("Drag to any earlier moment of the run"));
  setRange(0, timeSliderNotches);
  setSingleStep(timeSliderNotches / 100);
  setPageStep(timeSliderNotches / 10);
  setMinimumWidth(90);
  connect(this, &QSlider::valueChanged, this, &TimeSlider::seekToPosition);
  connect(&run, &RunController::frameReady, this, &TimeSlider::showCursor);
  connect(&run, &RunController::stateChanged, this, &TimeSlider::showCursor);
  showCursor();
}

void TimeSlider::showCursor() {
  const Frame& frame = run_.frame();
  setEnabled(frame.head.time > 0 && !run_.outdated());
  if (isSliderDown()) {
    return;
  }
  const QSignalBlocker quiet(this);
  const double fraction =
      static_cast<double>(frame.cursor.time) / static_cast<double>(std::max<Ticks>(frame.head.time, 1));
  setValue(qRound(fraction * timeSliderNotches));
}

void TimeSlider::seekToPosition() {
  const Moment head = run_.frame().head;
  const auto time = static_cast<Ticks>(static_cast<long double>(head.time) * value() / timeSliderNotches);
  run_.seek(value() == 0 ? Moment{} : std::min(endOfStep(time), head));
}

} // namespace devs::gui
