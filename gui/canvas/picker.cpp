#include "canvas/picker.h"

#include "theme/theme.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

#include <algorithm>

namespace devs::gui::canvas {
namespace {

constexpr int choiceHeight = 26;
constexpr int choicesShown = 8;

/// Adds a choice's detail, muted, at the right of its row.
class ChoiceDelegate : public QStyledItemDelegate {
public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    const QRect room =
        option.rect.adjusted(option.fontMetrics.horizontalAdvance(index.data().toString()) + 48, 0, -8, 0);
    painter->setPen(color(Role::MutedText));
    painter->drawText(room, Qt::AlignRight | Qt::AlignVCenter,
                      option.fontMetrics.elidedText(index.data(Qt::UserRole).toString(), Qt::ElideRight, room.width()));
  }

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return {0, choiceHeight};
  }
};

} // namespace

Picker::Picker(QWidget* parent)
    : QFrame(parent), query_(new QLineEdit), list_(new QListWidget), nothing_(new QLabel(tr("Nothing matches"))) {
  setObjectName("picker");
  query_->setObjectName("pickerQuery");
  query_->installEventFilter(this);
  list_->setObjectName("pickerList");
  list_->setFocusPolicy(Qt::NoFocus);
  list_->setFrameShape(QFrame::NoFrame);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setItemDelegate(new ChoiceDelegate(list_));
  nothing_->setEnabled(false);
  nothing_->setMargin(5);
  setAttribute(Qt::WA_NoMousePropagation);
  setCursor(Qt::ArrowCursor);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 6, 6, 6);
  layout->setSpacing(4);
  layout->addWidget(query_);
  layout->addWidget(list_);
  layout->addWidget(nothing_);
  connect(query_, &QLineEdit::textEdited, this, &Picker::refill);
  connect(list_, &QListWidget::clicked, this, [this](const QModelIndex& index) { take(index.row()); });
  hide();
}

void Picker::open(QPoint near, const QString& prompt, const QString& query, Search search) {
  search_ = std::move(search);
  setStyleSheet(QStringLiteral("#picker { background: %1; border: 1px solid %2; border-radius: 8px; }")
                    .arg(color(Role::Surface).name(), color(Role::NodeBorder).name()));
  query_->setPlaceholderText(prompt);
  query_->setText(query);
  const QSize room = parentWidget()->size() - QSize(8, 8);
  setFixedWidth(std::min(320, room.width()));
  const int tallest = choicesShown * choiceHeight + query_->sizeHint().height() + 20;
  move(std::max(4, std::min(near.x(), room.width() - width())),
       std::max(4, std::min(near.y(), room.height() - tallest)));
  refill();
  show();
  query_->setFocus();
  // A field that lost the focus may have committed an edit, which dismisses the picker as it opens.
  if (!search_) {
    parentWidget()->setFocus();
  }
}

void Picker::dismiss() {
  if (search_) {
    search_ = nullptr;
    if (window()->focusWidget() == query_) {
      parentWidget()->setFocus();
    }
    hide();
    Q_EMIT dismissed();
  }
}

bool Picker::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::FocusOut && static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason) {
    dismiss();
  } else if (event->type() == QEvent::KeyPress) {
    switch (static_cast<QKeyEvent*>(event)->key()) {
    case Qt::Key_Escape:
      dismiss();
      return true;
    case Qt::Key_Return:
    case Qt::Key_Enter:
      take(list_->currentRow());
      return true;
    case Qt::Key_Up:
    case Qt::Key_Down:
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
      QCoreApplication::sendEvent(list_, event);
      return true;
    default:
      break;
    }
  }
  return QFrame::eventFilter(watched, event);
}

void Picker::refill() {
  choices_ = search_(query_->text());
  choices_.resize(std::min(choices_.size(), maxChoices));
  list_->clear();
  for (const Choice& choice : choices_) {
    (new QListWidgetItem(choice.icon, choice.title, list_))->setData(Qt::UserRole, choice.detail);
  }
  list_->setCurrentRow(0);
  const int fitting = std::max(2, (parentWidget()->height() - y() - query_->sizeHint().height() - 24) / choiceHeight);
  list_->setFixedHeight(std::min({list_->count(), choicesShown, fitting}) * choiceHeight + 2);
  list_->setVisible(!choices_.empty());
  nothing_->setVisible(choices_.empty());
  layout()->activate();
  adjustSize();
}

void Picker::take(int row) {
  if (row >= 0) {
    const std::function<void()> chosen = choices_.at(row).take;
    dismiss();
    chosen();
  }
}

} // namespace devs::gui::canvas
