#include "experiment/setup_form.h"

#include "document/document.h"
#include "experiment/design.h"
#include "experiment/entry_list.h"
#include "parameters/value_text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

namespace devs::gui {

SetupForm::SetupForm(Document& document)
    : document_(document), factors_(new EntryList(EntryList::Kind::Factors)),
      responses_(new EntryList(EntryList::Kind::Responses)), replications_(new QSpinBox), warmup_(new QLineEdit) {
  replications_->setObjectName("experimentReplications");
  replications_->setRange(1, experiment::Design::mostRuns);
  replications_->setKeyboardTracking(false);
  replications_->setToolTip(tr("Runs of each scenario. Four times as many halve the intervals."));
  warmup_->setObjectName("experimentWarmup");
  warmup_->setPlaceholderText("0");
  warmup_->setMaximumWidth(100);
  warmup_->setToolTip(tr("What happens before this time is left out of the responses."));

  auto* numbers = new QHBoxLayout;
  numbers->addWidget(new QLabel(tr("Replications")));
  numbers->addWidget(replications_);
  numbers->addSpacing(12);
  numbers->addWidget(new QLabel(tr("Warm-up")));
  numbers->addWidget(warmup_);
  numbers->addStretch();
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(10, 4, 6, 4);
  column->addWidget(factors_);
  column->addWidget(responses_);
  column->addLayout(numbers);
  column->addStretch();

  auto* finder = new ResponseFinder(document, this);
  const auto offerResponses = [this, finder] {
    finder->search();
    responses_->offer(finder->choices(), finder->remark());
  };
  connect(finder, &ResponseFinder::found, this, offerResponses);
  connect(responses_, &EntryList::choicesWanted, this, offerResponses);
  connect(factors_, &EntryList::choicesWanted, this,
          [this] { factors_->offer(factorChoices(document_), tr("No parameter is left to vary")); });
  connect(factors_, &EntryList::edited, this, [this](const std::vector<std::string>& sweeps) {
    edit(tr("Change Factors"), [&](model::Experiment& setup) { setup.sweeps = sweeps; });
  });
  connect(responses_, &EntryList::edited, this, [this](const std::vector<std::string>& responses) {
    edit(tr("Change Responses"), [&](model::Experiment& setup) { setup.responses = responses; });
  });
  connect(replications_, &QSpinBox::valueChanged, this, [this](int count) {
    edit(tr("Change Replications"), [&](model::Experiment& setup) { setup.replications = count; }, "replications");
  });
  connect(warmup_, &QLineEdit::editingFinished, this, &SetupForm::takeWarmup);
  connect(&document, &Document::wasReset, this, &SetupForm::showSetup);
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.experiment) {
      showSetup();
    }
  });
  showSetup();
}

void SetupForm::commit() {
  if (QWidget* focused = focusWidget()) {
    focused->clearFocus();
  }
}

void SetupForm::showSetup() {
  using experiment::Design;
  const model::Experiment& setup = document_.model().experiment;
  factors_->setEntries(setup.sweeps);
  responses_->setEntries(setup.responses);
  const QSignalBlocker quiet(replications_);
  replications_->setValue(static_cast<int>(
      std::clamp<std::int64_t>(setup.replications.value_or(Design::defaultReplications), 1, Design::mostRuns)));
  warmup_->setText(setup.warmup ? typedSpelling(*setup.warmup) : QString());
  complain({});
}

void SetupForm::edit(const QString& label, const std::function<void(model::Experiment&)>& change,
                     const QString& mergeKey) {
  document_.edit(label, [&](model::Model& model) { change(model.experiment); }, mergeKey);
}

void SetupForm::takeWarmup() {
  try {
    std::optional<double> warmup;
    if (!warmup_->text().trimmed().isEmpty()) {
      warmup = readTypedAmount(warmup_->text());
    }
    edit(tr("Change Warm-up"), [&](model::Experiment& setup) { setup.warmup = warmup; });
    complain({});
  } catch (const std::invalid_argument& error) {
    complain(tr("Warm-up: %1").arg(QString::fromUtf8(error.what())));
  }
}

void SetupForm::complain(const QString& complaint) {
  if (std::exchange(complaint_, complaint) != complaint) {
    Q_EMIT complaintChanged();
  }
}

} // namespace devs::gui
