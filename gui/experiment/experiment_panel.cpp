#include "experiment/experiment_panel.h"

#include "document/document.h"
#include "experiment/findings_view.h"
#include "experiment/setup_form.h"
#include "simulation/run_controller.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>

namespace devs::gui {

namespace {

QLabel* makeMessageLabel(const char* name, const char* tone) {
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setProperty("tone", tone);
  label->setTextFormat(Qt::PlainText);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setWordWrap(true);
  return label;
}

/// A message from the core, as a sentence short enough to leave room for the results.
QString asNotice(QString message) {
  constexpr qsizetype longest = 300;
  if (message.size() > longest) {
    message = message.left(longest) + QStringLiteral("…");
  }
  const bool startsWithWord =
      message.startsWith("the ") || message.startsWith("an ") || message.startsWith("a ") || message.startsWith("no ");
  return startsWithWord ? message.replace(0, 1, message[0].toUpper()) : message;
}

QString counted(std::size_t count, const char* noun) {
  return QStringLiteral("%1 %2%3").arg(count).arg(noun, count == 1 ? "" : "s");
}

} // namespace

ExperimentPanel::ExperimentPanel(Document& document, RunController& controller, Dialogs& dialogs)
    : document_(document), controller_(controller), form_(new SetupForm(document)), formScroller_(new QScrollArea),
      button_(new QPushButton), progress_(new QProgressBar), status_(makeMessageLabel("experimentStatus", "muted")),
      notice_(makeMessageLabel("experimentNotice", "notice")), findings_(new FindingsView(dialogs)) {
  formScroller_->setWidgetResizable(true);
  formScroller_->setWidget(form_);
  form_->installEventFilter(this);
  button_->setObjectName("experimentButton");
  button_->setProperty("primary", true);
  button_->setMinimumWidth(80);
  progress_->setObjectName("experimentProgress");
  progress_->setTextVisible(false);
  progress_->setFixedHeight(8);

  auto* controls = new QHBoxLayout;
  controls->setContentsMargins(10, 4, 10, 8);
  controls->setSpacing(10);
  controls->addWidget(button_);
  controls->addWidget(progress_, 1);
  controls->addWidget(status_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(formScroller_, 100);
  column->addLayout(controls);
  column->addWidget(notice_);
  column->addWidget(findings_, 100);
  column->addStretch(0);
  findings_->hide();

  connect(button_, &QPushButton::clicked, this, [this] { runner_.running() ? runner_.cancel() : start(); });
  connect(form_, &SetupForm::complaintChanged, this, &ExperimentPanel::showStatus);
  connect(findings_, &FindingsView::runChosen, this, &ExperimentPanel::openRun);
  connect(&runner_, &ExperimentRunner::replaced, this, [this] {
    findings_->setResults(runner_.results());
    findings_->setVisible(runner_.results() != nullptr);
    modelOfResults_ = runner_.results() ? document_.snapshot() : nullptr;
    refusal_.clear();
    setOutdated(false);
  });
  connect(&runner_, &ExperimentRunner::progressed, this, [this] {
    findings_->refresh();
    showStatus();
  });
  connect(&runner_, &ExperimentRunner::refused, this, [this](const QString& message) {
    refusal_ = message;
    showStatus();
  });
  connect(&document, &Document::wasReset, &runner_, &ExperimentRunner::clear);
  connect(&document, &Document::changed, this, &ExperimentPanel::followEdit);
  showStatus();
}

/// The form takes the height that it needs, and scrolls only when it would crowd out the results.
bool ExperimentPanel::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Show) {
    formScroller_->setMaximumHeight(form_->sizeHint().height());
  }
  return QWidget::eventFilter(watched, event);
}

void ExperimentPanel::start() {
  form_->commit();
  try {
    if (form_->complaint().isEmpty()) {
      runner_.start(document_, resultsStillHold());
    }
  } catch (const std::invalid_argument& error) {
    refusal_ = QString::fromUtf8(error.what());
    showStatus();
  }
}

bool ExperimentPanel::resultsStillHold() const {
  if (!modelOfResults_ || outdated_) {
    return false;
  }
  model::Experiment setup = document_.model().experiment;
  setup.replications = modelOfResults_->experiment.replications;
  return setup == modelOfResults_->experiment;
}

void ExperimentPanel::followEdit(const Change& change) {
  const auto isUndone = [&](const model::Model& now) {
    return now.root == modelOfResults_->root && now.simulation == modelOfResults_->simulation &&
           now.types == modelOfResults_->types;
  };
  refusal_.clear();
  setOutdated(modelOfResults_ && (outdated_ || change.outdatesRun || change.simulation) &&
              !isUndone(document_.model()));
}

void ExperimentPanel::setOutdated(bool outdated) {
  if (std::exchange(outdated_, outdated) != outdated || !outdated) {
    findings_->setOutdated(outdated);
  }
  showStatus();
}

void ExperimentPanel::showStatus() {
  const bool running = runner_.running();
  const bool cancelled =
      resultsStillHold() && runner_.results()->finishedCount() < runner_.results()->design().runCount();
  button_->setText(running ? tr("Cancel") : cancelled ? tr("Continue") : tr("Run"));
  progress_->setVisible(running);
  QStringList notices{form_->complaint(), refusal_};
  try {
    status_->setText(describeSetup());
  } catch (const std::invalid_argument& error) {
    // An empty set-up is no mistake.
    const bool empty = document_.model().experiment.responses.empty();
    status_->setText(empty ? tr("Add a response to measure.") : QString());
    notices << (empty ? QString() : QString::fromUtf8(error.what()));
  }
  std::optional<int> percent;
  if (const auto& results = runner_.results()) {
    const std::size_t all = results->design().runCount();
    progress_->setMaximum(static_cast<int>(all));
    progress_->setValue(static_cast<int>(results->finishedCount()));
    progress_->update(); // By itself it repaints only in steps of several pixels.
    if (running) {
      status_->setText(tr("%1 of %2").arg(results->finishedCount()).arg(counted(all, "run")));
      percent = static_cast<int>(100 * results->finishedCount() / all);
    } else {
      notices << describeResults();
    }
  }
  if (outdated_) {
    notices << tr("These results are from before the model was edited.");
  } else if (runner_.results() && document_.model().experiment != modelOfResults_->experiment) {
    notices << tr("These results are from before the set-up was changed.");
  }
  Q_EMIT progressChanged(percent);
  notices.removeAll(QString());
  notices.removeDuplicates();
  std::ranges::transform(notices, notices.begin(), asNotice);
  notice_->setText(notices.join('\n'));
  notice_->setVisible(!notices.isEmpty());
}

QString ExperimentPanel::describeSetup() const {
  const model::Model& model = document_.model();
  const experiment::Design design = experiment::Design::of(model.experiment);
  design.check();
  const std::optional<double> until = model.simulation.until;
  return tr("%1 × %2, %3")
      .arg(counted(design.scenarioCount(), "scenario"), counted(design.replications, "replication"),
           until ? tr("to time %1").arg(QString::fromStdString(toText(*until))) : tr("with no end time"));
}

QString ExperimentPanel::describeResults() const {
  const experiment::Results& results = *runner_.results();
  const std::size_t all = results.design().runCount();
  QStringList parts;
  if (results.finishedCount() < all) {
    parts << tr("Cancelled after %1 of %2.").arg(results.finishedCount()).arg(counted(all, "run"));
  }
  for (const std::string& warning : results.warnings()) {
    parts << asNotice(QString::fromStdString(warning)) + '.';
  }
  if (results.failedCount() > 0) {
    parts << tr("%1 failed. First, %2")
                 .arg(counted(results.failedCount(), "run"), QString::fromStdString(results.failures().front()));
  }
  return parts.join(' ');
}

void ExperimentPanel::openRun(std::size_t run) {
  const experiment::Design& design = runner_.results()->design();
  controller_.setVariant({.replication = design.replicationOf(run),
                          .overrides = design.settings(design.scenarioOf(run)),
                          .warmup = design.warmup});
  controller_.seek({});
}

} // namespace devs::gui
