#include "debugger/run_status.h"

#include "debugger/wording.h"
#include "simulation/run_controller.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace devs::gui {
namespace {

QString stateText(const RunController& run) {
  if (run.outdated()) {
    return RunStatus::tr("Outdated: the model was edited");
  }
  switch (run.state()) {
  case RunState::Idle:
    return RunStatus::tr("Ready");
  case RunState::Running:
    return RunStatus::tr("Running");
  case RunState::Paused:
    return run.frame().cursor < run.frame().head ? RunStatus::tr("Paused in the past") : RunStatus::tr("Paused");
  case RunState::Finished:
    return RunStatus::tr("Finished");
  case RunState::Failed:
    break;
  }
  return RunStatus::tr("Failed");
}

QString variantText(const RunVariant& variant) {
  if (variant.test) {
    return RunStatus::tr("Test: %1").arg(QString::fromStdString(variant.test->name).left(30)).replace("&", "&&");
  }
  QStringList parts{RunStatus::tr("Replication %1").arg(variant.replication)};
  for (const model::Parameter& parameter : variant.overrides) {
    parts << QString::fromStdString(parameter.name) + "=" + valueText(parameter.value);
  }
  return parts.join(", ").replace("&", "&&");
}

/// A label that only ever grows keeps its neighbours still.
void setSteadyText(QLabel* label, const QString& text) {
  label->setText(text);
  label->setMinimumWidth(text.isEmpty() ? 0 : std::max(label->minimumWidth(), label->sizeHint().width()));
}

} // namespace

RunStatus::RunStatus(RunController& run)
    : run_(run), variant_(new QToolButton), state_(plainLabel("runState")), time_(plainLabel("runTime")),
      steps_(plainLabel("runSteps")), rate_(plainLabel("runRate")) {
  variant_->setObjectName("runVariant");
  variant_->setIcon(icon("dismiss"));
  variant_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  variant_->setToolTip(
      tr("Runs reproduce a test, or one run of an experiment. Click to run the model as it is saved."));
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  for (QWidget* part : std::initializer_list<QWidget*>{variant_, state_, time_, steps_, rate_}) {
    layout->addWidget(part);
  }
  connect(variant_, &QToolButton::clicked, this, [this] { run_.setVariant({}); });
  connect(&run, &RunController::stateChanged, this, &RunStatus::showState);
  connect(&run, &RunController::frameReady, this, &RunStatus::showFigures);
  showState();
}

void RunStatus::showState() {
  variant_->setVisible(run_.variant() != RunVariant());
  variant_->setText(variantText(run_.variant()));
  showFigures();
}

void RunStatus::showFigures() {
  const Frame& frame = run_.frame();
  const bool current = frame.network && !run_.outdated();
  state_->setText(stateText(run_));
  QString time;
  if (current) {
    const bool isAtRound = frame.shownTime() == frame.cursor.time && (frame.cursor.round > 0 || frame.cursor.time == 0);
    time = tr("Time %1").arg(isAtRound ? momentText(*frame.network, frame.cursor)
                                       : timeText(*frame.network, frame.shownTime()));
  }
  setSteadyText(time_, time);
  setSteadyText(steps_, current ? tr("Steps %L1").arg(frame.counts.steps) : QString());
  if (!current) {
    setSteadyText(rate_, {});
  }
  measureRate();
}

void RunStatus::measureRate() {
  constexpr qint64 window = 500'000'000;
  const std::uint64_t transitions = run_.frame().counts.transitions();
  const bool running = run_.state() == RunState::Running;
  const bool backwards = transitions < rateTransitions_ || (run_.frame().jumped && rateTransitions_ > 0);
  if (rateTime_.isValid() && (!running || backwards || rateTime_.nsecsElapsed() > window)) {
    // The end of a long run is too short a stretch to measure.
    const bool telling = running || rate_->text().isEmpty() || rateTime_.nsecsElapsed() > window / 2;
    if (telling && !backwards && transitions > rateTransitions_ && !run_.outdated()) {
      const double rate =
          static_cast<double>(transitions - rateTransitions_) * 1e9 / static_cast<double>(rateTime_.nsecsElapsed());
      setSteadyText(rate_, tr("%1 transitions/s").arg(roughCount(rate)));
    }
    rateTime_.invalidate();
  }
  if (running && !rateTime_.isValid()) {
    rateTime_.start();
    rateTransitions_ = transitions;
  }
}

} // namespace devs::gui
