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
#include <QRegularExpression>
#include <QScrollArea>

namespace devs::gui {

namespace {

using Standing = experiment::Record::Standing;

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
  constexpr qsizetype longest = 400;
  if (message.size() > longest) {
    message = message.left(longest) + QStringLiteral("…");
  }
  static const QRegularExpression firstWord("^(the|an?|no|in) ");
  const bool startsWithWord = message.contains(firstWord);
  return startsWithWord ? message.replace(0, 1, message[0].toUpper()) : message;
}

QString counted(std::size_t count, const char* noun) {
  return QStringLiteral("%1 %2%3").arg(count).arg(noun, count == 1 ? "" : "s");
}

} // namespace

ExperimentPanel::ExperimentPanel(experiment::Task task, Document& document, RunController& controller, Dialogs& dialogs)
    : task_(task), document_(document), controller_(controller), file_(document, task),
      form_(new SetupForm(task, document)), formScroller_(new QScrollArea), button_(new QPushButton),
      back_(new QPushButton(tr("Last Finished"))), useWarmup_(new QPushButton(tr("Use as Warm-up"))),
      progress_(new QProgressBar), status_(makeMessageLabel("experimentStatus", "muted")),
      conclusion_(makeMessageLabel("experimentConclusion", "")),
      notice_(makeMessageLabel("experimentNotice", "notice")), findings_(new FindingsView(dialogs)),
      halves_(new QBoxLayout(QBoxLayout::TopToBottom, this)) {
  formScroller_->setWidgetResizable(true);
  formScroller_->setWidget(form_);
  form_->installEventFilter(this);
  button_->setObjectName("experimentButton");
  button_->setProperty("primary", true);
  button_->setMinimumWidth(80);
  back_->setObjectName("experimentLastFinished");
  back_->setToolTip(tr("Show the results of the last experiment that ran to its end"));
  useWarmup_->setObjectName("useWarmup");
  conclusion_->setContentsMargins(10, 0, 10, 8);
  progress_->setObjectName("experimentProgress");
  progress_->setTextVisible(false);
  progress_->setFixedHeight(8);

  auto* controls = new QHBoxLayout;
  controls->setContentsMargins(10, 4, 10, 8);
  controls->setSpacing(10);
  controls->addWidget(button_);
  controls->addWidget(back_);
  controls->addWidget(useWarmup_);
  controls->addWidget(progress_, 1);
  controls->addWidget(status_, 1);
  auto* setup = new QVBoxLayout;
  setup->addWidget(formScroller_, 100);
  setup->addLayout(controls);
  setup->addWidget(conclusion_);
  setup->addWidget(notice_);
  setup->addStretch(0);
  halves_->setContentsMargins({});
  halves_->setSpacing(0);
  halves_->addLayout(setup, 1);
  halves_->addWidget(findings_, 1);
  findings_->setMinimumHeight(230);
  findings_->hide();

  connect(button_, &QPushButton::clicked, this, [this] { runner_.running() ? runner_.cancel() : start(); });
  connect(back_, &QPushButton::clicked, this, [this] { runner_.show(lastFinished_); });
  connect(useWarmup_, &QPushButton::clicked, this, &ExperimentPanel::useWarmup);
  connect(form_, &SetupForm::problemChanged, this, &ExperimentPanel::showStatus);
  connect(findings_, &FindingsView::runChosen, this, &ExperimentPanel::openRun);
  connect(&document, &Document::wasReset, this, [this] {
    lastFinished_.reset();
    runner_.show(nullptr);
  });
  connect(&document, &Document::changed, this, [this](const Change& change) {
    rejection_.clear();
    if (change.outdatesRun || change.simulation || change.experiment) {
      followModel();
    }
    showStatus();
  });
  followRunner();
  showStatus();
}

void ExperimentPanel::followRunner() {
  connect(&runner_, &ExperimentRunner::replaced, this, [this] {
    rejection_.clear();
    showResults();
    followModel();
  });
  connect(&runner_, &ExperimentRunner::progressed, this, [this] {
    findings_->refresh();
    showStatus();
  });
  connect(&runner_, &ExperimentRunner::concluded, this, [this](const QByteArray& stored) {
    if (results()->failedCount() < results()->finishedCount() || results()->design().goal) {
      lastFinished_ = runner_.record();
      file_.keep(stored);
    }
    followModel();
  });
  connect(&file_, &RecordFile::loaded, this, [this](const std::shared_ptr<experiment::Record>& record) {
    lastFinished_ = record;
    if (!runner_.record()) {
      runner_.show(record);
    }
  });
  const auto reject = [this](const QString& message) {
    rejection_ = message;
    showStatus();
  };
  connect(&runner_, &ExperimentRunner::rejected, this, reject);
  connect(&file_, &RecordFile::failed, this, reject);
}

/// The form takes the height that it needs, and scrolls only when it would crowd out the results.
bool ExperimentPanel::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Show) {
    formScroller_->setMaximumHeight(form_->sizeHint().height());
  }
  // A table may have been edited in another program.
  if (event->type() == QEvent::WindowActivate && results() && results()->conclusion) {
    runner_.record()->checkSources(*document_.library());
    followModel();
    showStatus();
  }
  return QWidget::eventFilter(watched, event);
}

/// In a low panel, the results stand beside the form, where they have all of its height.
void ExperimentPanel::resizeEvent(QResizeEvent* /*event*/) {
  constexpr QSize roomForBoth(700, 460);
  const bool isLow = height() < roomForBoth.height() && width() >= roomForBoth.width();
  halves_->setDirection(isLow ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
  halves_->setStretch(0, isLow ? 2 : 3);
  halves_->setStretch(1, 3);
}

void ExperimentPanel::start() {
  form_->commit();
  try {
    if (form_->problem().isEmpty()) {
      runner_.start(document_, task_);
    }
  } catch (const std::invalid_argument& error) {
    rejection_ = QString::fromUtf8(error.what());
    showStatus();
  }
}

std::shared_ptr<const experiment::Results> ExperimentPanel::results() const {
  return runner_.record() ? runner_.record()->results : nullptr;
}

void ExperimentPanel::showResults() {
  const bool hasRows = results() && results()->design().runCount() > 0 && results()->design().shownResponses() > 0;
  findings_->setResults(hasRows ? results() : nullptr);
  findings_->setVisible(hasRows);
}

void ExperimentPanel::followModel() {
  standing_ = Standing::Current;
  if (const std::shared_ptr<experiment::Record>& record = runner_.record()) {
    const std::shared_ptr<const model::Model> named = record->model;
    standing_ = named == document_.snapshot() && !record->hasStaleSources ? Standing::Current
                                                                          : record->follow(*document_.snapshot());
    if (record->model != named) {
      showResults();
    }
  }
  findings_->setOutdated(standing_ == Standing::OtherModel);
}

void ExperimentPanel::showProgress() {
  progress_->setVisible(runner_.running());
  if (!runner_.running()) {
    Q_EMIT progressChanged(std::nullopt);
    return;
  }
  const std::size_t all = results()->design().runCount();
  const std::size_t done = results()->finishedCount();
  progress_->setMaximum(static_cast<int>(all));
  progress_->setValue(static_cast<int>(done));
  progress_->update(); // By itself it repaints only in steps of several pixels.
  status_->setText(all == 0 ? tr("Choosing: %1").arg(counted(results()->all().size(), "run"))
                            : tr("%1 of %2").arg(done).arg(counted(all, "run")));
  Q_EMIT progressChanged(all == 0 ? std::nullopt : std::optional(static_cast<int>(100 * done / all)));
}

void ExperimentPanel::showStatus() {
  const bool running = runner_.running();
  const experiment::Conclusion conclusion =
      results() ? results()->conclusion.value_or(experiment::Conclusion()) : experiment::Conclusion();
  const bool canContinue = results() && !results()->conclusion && standing_ <= Standing::Extensible;
  const QString start = canContinue ? tr("Continue") : tr("Run");
  button_->setText(running ? tr("Cancel") : start);
  back_->setVisible(!running && lastFinished_ && lastFinished_ != runner_.record());
  useWarmup_->setEnabled(document_.model().simulation.warmup != conclusion.warmup ||
                         document_.model().experiment.warmup);
  useWarmup_->setVisible(conclusion.warmup && standing_ != Standing::OtherModel);
  QStringList lines;
  std::ranges::transform(conclusion.lines, std::back_inserter(lines), QString::fromStdString);
  conclusion_->setText((lines.value(0) + '\n' + lines.mid(1).join(' ')).trimmed());
  conclusion_->setVisible(!lines.isEmpty());

  QStringList notices{form_->problem(), rejection_};
  try {
    status_->setText(describeSetup());
  } catch (const std::invalid_argument& error) {
    // A set-up that is not yet whole is no mistake.
    const model::Experiment& setup = document_.model().experiment;
    const bool isBegun =
        task_ == experiment::Task::Compare ? !setup.responses.empty() : experiment::isSetUp(task_, setup);
    status_->setText(isBegun ? QString() : asNotice(QString::fromUtf8(error.what())) + '.');
    notices << (isBegun ? QString::fromUtf8(error.what()) : QString());
  }
  showProgress();
  if (results() && !running) {
    notices << describeResults();
  }
  if (standing_ != Standing::Current) {
    notices << (standing_ == Standing::OtherModel ? tr("These results are out of date: they are from before the model "
                                                       "was edited, or a table or a plugin of it changed.")
                                                  : tr("These results are from before the set-up was changed."));
  }
  notices.removeAll(QString());
  notices.removeDuplicates();
  std::ranges::transform(notices, notices.begin(), asNotice);
  notice_->setText(notices.join('\n'));
  notice_->setVisible(!notices.isEmpty());
}

QString ExperimentPanel::describeSetup() const {
  const model::Model& model = document_.model();
  const experiment::Design design = experiment::Design::of(model.experiment, task_);
  design.check();
  const std::optional<double> until = model.simulation.until;
  const QString end = until ? tr("to time %1").arg(QString::fromStdString(toText(*until))) : tr("with no end time");
  const QString scenarios = counted(design.pointCount(), "scenario");
  return design.goal ? tr("Among %1, %2").arg(scenarios, end)
                     : tr("%1 × %2%3, %4")
                           .arg(scenarios, counted(design.replications, "replication"),
                                design.precision.empty() ? "" : tr(" or more"), end);
}

QString ExperimentPanel::describeResults() const {
  const experiment::Results& shown = *results();
  QStringList parts;
  if (!shown.conclusion) {
    parts << (shown.design().goal ? tr("Cancelled after %1.").arg(counted(shown.all().size(), "run"))
                                  : tr("Cancelled after %1 of %2.")
                                        .arg(shown.finishedCount())
                                        .arg(counted(shown.design().runCount(), "run")));
  }
  for (const std::string& warning : shown.warnings()) {
    parts << asNotice(QString::fromStdString(warning)) + '.';
  }
  for (const std::string& remark : shown.remarks()) {
    parts << asNotice(QString::fromStdString(remark)) + '.';
  }
  if (const std::vector<std::string> failures = shown.failures(); !failures.empty()) {
    const auto failed = std::ranges::count_if(shown.all(), [](const auto& entry) { return entry.second.failed(); });
    parts << tr("%1 failed. First, %2")
                 .arg(counted(static_cast<std::size_t>(failed), "run"), QString::fromStdString(failures.front()));
  }
  return parts.join(' ');
}

void ExperimentPanel::openRun(std::size_t run) {
  const experiment::Design& design = results()->design();
  controller_.setVariant({.replication = design.replicationOf(run),
                          .overrides = design.overridesAt(design.runAt(run).point),
                          .warmup = design.setup.warmup});
  controller_.seek({});
}

void ExperimentPanel::useWarmup() {
  document_.edit(tr("Change Warm-up"), [warmup = results()->conclusion->warmup](model::Model& model) {
    model.simulation.warmup = warmup;
    model.experiment.warmup.reset();
  });
}

} // namespace devs::gui
