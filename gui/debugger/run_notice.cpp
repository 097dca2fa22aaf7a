#include "debugger/run_notice.h"

#include "debugger/wording.h"
#include "document/focus.h"
#include "simulation/run_controller.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace devs::gui {
namespace {

QString firstLines(const QString& text) {
  constexpr qsizetype mostLines = 5;
  constexpr qsizetype mostCharacters = 900;
  const QStringList lines = text.split('\n', Qt::SkipEmptyParts);
  QString shown = lines.mid(0, mostLines).join('\n');
  if (shown.size() > mostCharacters) {
    shown = shown.left(mostCharacters) + "…";
  }
  return lines.size() > mostLines ? shown + RunNotice::tr("\n… and %1 more").arg(lines.size() - mostLines) : shown;
}

} // namespace

RunNotice::RunNotice(RunController& run, Focus& focus, QWidget& canvas)
    : QFrame(&canvas), run_(run), focus_(focus), title_(plainLabel("noticeTitle", "heading")),
      message_(plainLabel("noticeMessage")), reveal_(new QPushButton),
      loop_(new QPushButton(tr("Step Through the Loop"))) {
  setObjectName("runNotice");
  reveal_->setObjectName("noticeReveal");
  loop_->setObjectName("noticeLoop");
  loop_->setToolTip(tr("Go to the loop's first round. F11 then runs one round at a time."));
  title_->setWordWrap(true);
  message_->setWordWrap(true);
  message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* dismiss = new QToolButton;
  dismiss->setIcon(icon("dismiss"));
  dismiss->setToolTip(tr("Dismiss"));

  auto* top = new QHBoxLayout;
  top->addWidget(title_, 1);
  top->addWidget(loop_);
  top->addWidget(reveal_);
  top->addWidget(dismiss);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(14, 7, 7, 8);
  layout->setSpacing(3);
  layout->addLayout(top);
  layout->addWidget(message_);
  hide();
  canvas.installEventFilter(this);

  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
  connect(reveal_, &QPushButton::clicked, this, &RunNotice::revealCulprit);
  connect(loop_, &QPushButton::clicked, this, [this] {
    run_.seek({.time = run_.frame().head.time, .round = 1});
    hide();
  });
  connect(&run, &RunController::failed, this, &RunNotice::showFailure);
  connect(&run, &RunController::stateChanged, this, &RunNotice::follow);
}

void RunNotice::follow() {
  const Frame& frame = run_.frame();
  const bool paused = run_.state() != RunState::Running && !run_.outdated() && !frame.pauseReason.empty();
  if (paused && !paused_) {
    reveal_->hide();
    loop_->hide();
    present(Role::Accent, firstLines(QString::fromStdString(frame.pauseReason)), {});
    if (focus_.path() != frame.pausePath) {
      focus_.revealPath(frame.pausePath);
    }
  } else if (!paused && !frame.remarks.empty() && !run_.outdated()) {
    showRemarks();
  } else if (!paused && (role_ != Role::Error || !frame.failure || run_.outdated())) {
    hide();
  }
  paused_ = paused;
}

void RunNotice::showRemarks() {
  QStringList lines;
  for (const Remark& remark : run_.frame().remarks) {
    const QString text = QString::fromStdString(remark.text);
    lines << text.left(1).toUpper() + text.mid(1) + '.';
  }
  reveal_->hide();
  loop_->hide();
  present(Role::Warning, tr("The run has finished, with a remark"), firstLines(lines.join('\n')));
}

void RunNotice::showFailure() {
  const Failure& failure = *run_.frame().failure;
  QString message = firstLines(QString::fromStdString(failure.message));
  QStringList printed;
  for (const std::string& line : failure.printed) {
    printed << tr("Printed by %1").arg(QString::fromStdString(line));
  }
  if (!printed.isEmpty()) {
    message += "\n" + firstLines(printed.join('\n'));
  }
  reveal_->setVisible(!failure.culprits.empty() || !failure.type.empty());
  reveal_->setText(failure.line > 0 ? tr("Go to Line %1").arg(failure.line) : tr("Show"));
  loop_->setVisible(failure.zeroTimeLoop);
  present(Role::Error, run_.frame().network ? tr("The run failed") : tr("The model cannot run"), message);
}

void RunNotice::revealCulprit() {
  const Failure failure = run_.frame().failure.value_or(Failure());
  if (!failure.culprits.empty()) {
    focus_.revealPath(failure.culprits.front());
  }
  if (failure.line > 0 || failure.culprits.empty()) {
    focus_.revealItem(failure.type, failure.item, failure.line);
  }
}

void RunNotice::present(Role role, const QString& title, const QString& message) {
  role_ = role;
  title_->setText(title);
  message_->setText(message);
  message_->setHidden(message.isEmpty());
  show();
  place();
  raise();
  update();
}

void RunNotice::place() {
  constexpr int margin = 12;
  constexpr int widest = 720;
  const QRect area = parentWidget()->rect();
  const int width = std::min(widest, area.width() - 2 * margin);
  layout()->invalidate();
  layout()->activate();
  const int height = layout()->totalHeightForWidth(width);
  setGeometry(area.center().x() - width / 2, area.bottom() - margin - height, width, height);
}

bool RunNotice::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize && isVisible()) {
    place();
  }
  return false;
}

void RunNotice::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(color(role_), 1.5));
  painter.setBrush(color(Role::Surface));
  painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 7, 7);
}

} // namespace devs::gui
