#include "scripting/tests_panel.h"

#include "base/background.h"
#include "document/document.h"
#include "theme/theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>

namespace devs::gui {
namespace {

enum TestColumn : std::uint8_t { TestName, TestedType, TestResult };

} // namespace

TestsPanel::TestsPanel(Document& document)
    : document_(document), list_(new QTreeWidget), summary_(new QLabel), detail_(new QLabel) {
  list_->setObjectName("testList");
  list_->setAccessibleName(tr("Tests"));
  list_->setHeaderLabels({tr("Test"), tr("Type"), tr("Result")});
  list_->setRootIsDecorated(false);
  list_->setEditTriggers(QTreeWidget::NoEditTriggers);
  list_->header()->resizeSection(TestName, 240);
  list_->header()->resizeSection(TestedType, 120);
  summary_->setObjectName("testSummary");
  summary_->setMinimumWidth(1);
  detail_->setObjectName("testDetail");
  detail_->setTextFormat(Qt::PlainText);
  detail_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  detail_->setWordWrap(true);
  detail_->setContentsMargins(6, 4, 6, 4);

  auto* header = new QHBoxLayout;
  header->setContentsMargins(6, 4, 6, 4);
  header->setSpacing(6);
  header->addWidget(summary_, 1);
  QPushButton* debug = addButton("debugTest", tr("Open in Debugger"), [this](std::size_t index) {
    const Verdict verdict = index < verdicts_.size() ? verdicts_[index] : Verdict();
    Q_EMIT debuggerRequested(document_.model().tests[index], verdict.moment.value_or(Moment()));
  });
  addButton("reworkTest", tr("Edit"),
            [this](std::size_t index) { Q_EMIT reworkRequested(document_.model().tests[index]); });
  addButton("renameTest", tr("Rename"),
            [this](std::size_t /*index*/) { list_->editItem(list_->currentItem(), TestName); });
  addButton("removeTest", tr("Remove"), [this](std::size_t index) {
    document_.edit(tr("Remove Test"), [&](model::Model& model) {
      model.tests.erase(model.tests.begin() + static_cast<std::ptrdiff_t>(index));
    });
  });
  for (QPushButton* button : buttons_) {
    header->addWidget(button);
  }
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(header);
  layout->addWidget(list_, 1);
  layout->addWidget(detail_);

  pause_.setSingleShot(true);
  pause_.setInterval(200);
  connect(&pause_, &QTimer::timeout, this, &TestsPanel::run);
  connect(list_, &QTreeWidget::currentItemChanged, this, &TestsPanel::showSelection);
  connect(list_, &QTreeWidget::itemActivated, debug, &QPushButton::click);
  connect(list_, &QTreeWidget::itemChanged, this, &TestsPanel::rename);
  connect(&document, &Document::wasReset, this, &TestsPanel::schedule);
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.outdatesRun || change.simulation || change.tests) {
      schedule();
    }
  });
  schedule();
}

TestsPanel::~TestsPanel() {
  if (job_) {
    job_->close();
  }
}

QPushButton* TestsPanel::addButton(const char* name, const QString& text, const std::function<void(std::size_t)>& act) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  connect(button, &QPushButton::clicked, this,
          [this, act] { act(static_cast<std::size_t>(list_->currentIndex().row())); });
  buttons_ << button;
  return button;
}

void TestsPanel::setInView(bool inView) {
  if (std::exchange(inView_, inView) != inView && inView && verdicts_.size() < document_.model().tests.size()) {
    schedule();
  }
}

void TestsPanel::schedule() {
  if (job_) {
    std::exchange(job_, nullptr)->close();
  }
  verdicts_.clear();
  Q_EMIT judged(0);
  const std::vector<model::Test>& tests = document_.model().tests;
  const QSignalBlocker quiet(list_);
  // Items are kept, since renaming one brings us here from within its own change.
  while (list_->topLevelItemCount() > std::ssize(tests)) {
    delete list_->topLevelItem(list_->topLevelItemCount() - 1);
  }
  for (int row = 0; const model::Test& test : tests) {
    QTreeWidgetItem* item = row < list_->topLevelItemCount() ? list_->topLevelItem(row) : new QTreeWidgetItem(list_);
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setText(TestName, QString::fromStdString(test.name));
    item->setText(TestedType, QString::fromStdString(test.type.empty() ? document_.model().root : test.type));
    item->setText(TestResult, "…");
    item->setIcon(TestName, {});
    ++row;
  }
  summary_->setText(tests.empty() ? tr("No tests yet. In Try Alone, press Keep as Test.") : tr("Running…"));
  showSelection();
  if (inView_) {
    pause_.start();
  }
}

void TestsPanel::run() {
  TestLimits limits{.scripts = document_.scriptLimits()};
  limits.seconds = std::max(limits.seconds, limits.scripts.secondsPerCall);
  job_ = std::make_shared<Channel>();
  job_->start([this, job = job_, model = document_.snapshot(), library = document_.library(), limits] {
    for (std::size_t index = 0; index < model->tests.size() && !job->closed(); ++index) {
      job->post([this, index, verdict = runTest(*model, model->tests[index], library, limits, job->interruption())] {
        showVerdict(index, verdict);
      });
    }
  });
}

void TestsPanel::showVerdict(std::size_t index, const Verdict& verdict) {
  verdicts_.push_back(verdict);
  const QSignalBlocker quiet(list_);
  QTreeWidgetItem* item = list_->topLevelItem(static_cast<int>(index));
  item->setText(TestResult, verdict.passed() ? tr("passes") : QString::fromStdString(verdict.difference).simplified());
  item->setIcon(TestName, verdict.passed() ? icon("ok", Role::Success) : icon("error", Role::Error));
  const auto passed = std::ranges::count_if(verdicts_, &Verdict::passed);
  if (!verdict.passed() && passed + 1 == std::ssize(verdicts_) && list_->currentItem() == nullptr) {
    list_->setCurrentItem(item);
  }
  if (verdicts_.size() == document_.model().tests.size()) {
    summary_->setText(tr("%1 of %2 pass").arg(passed).arg(verdicts_.size()));
    Q_EMIT judged(verdicts_.size() - static_cast<std::size_t>(passed));
  }
  showSelection();
}

void TestsPanel::showSelection() {
  const int row = list_->currentIndex().row();
  for (QPushButton* button : buttons_) {
    button->setEnabled(row >= 0);
  }
  detail_->setText(row >= 0 && row < std::ssize(verdicts_)
                       ? QString::fromStdString(verdicts_[static_cast<std::size_t>(row)].difference)
                       : QString());
  detail_->setHidden(detail_->text().isEmpty());
}

void TestsPanel::rename(const QTreeWidgetItem* item) {
  const auto index = static_cast<std::size_t>(list_->currentIndex().row());
  document_.edit(tr("Rename Test"),
                 [&](model::Model& model) { model.tests.at(index).name = item->text(TestName).toStdString(); });
}

} // namespace devs::gui
