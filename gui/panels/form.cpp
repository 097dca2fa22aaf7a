#include "panels/form.h"

#include "theme/theme.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QStyle>
#include <QToolButton>

namespace devs::gui {
namespace {

constexpr int labelWidth = 100;

/// One line of text, cut short to the width that it is given.
class Caption : public QWidget {
public:
  explicit Caption(QString text) : text_(std::move(text)) {}

protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setPen(color(Role::MutedText));
    painter.drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text_, Qt::ElideRight, width()));
  }

private:
  QString text_;
};

void showRefusal(QLineEdit& field, QLabel& label, const QString& reason) {
  label.setText(reason.left(1).toUpper() + reason.mid(1));
  label.setVisible(!reason.isEmpty());
  field.setProperty("invalid", !reason.isEmpty());
  field.style()->polish(&field);
}

} // namespace

QLabel* makeLabel(const QString& text, const char* tone) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setWordWrap(true);
  label->setMinimumWidth(1);
  label->setProperty("tone", tone);
  return label;
}

QToolButton* makeIconButton(const QString& name, const QString& iconName, const QString& toolTip) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setIcon(icon(iconName, Role::MutedText));
  button->setIconSize({14, 14});
  button->setFixedSize(20, 20);
  button->setToolTip(toolTip);
  button->setAccessibleName(toolTip);
  return button;
}

QWidget* sideBySide(std::initializer_list<QWidget*> widgets) {
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins({});
  layout->setSpacing(3);
  for (QWidget* widget : widgets) {
    layout->addWidget(widget, layout->count() == 0 ? 1 : 0);
  }
  return row;
}

Form::Form() : grid_(new QGridLayout(this)) {
  grid_->setContentsMargins({});
  grid_->setSpacing(6);
  grid_->setColumnMinimumWidth(0, labelWidth);
  grid_->setColumnStretch(1, 1);
}

void Form::addHeading(const QString& title) { addWide(makeLabel(title, "section")); }

void Form::addRow(const QString& label, QWidget* field, const QString& help, QWidget* button, bool wide) {
  wide = wide || fontMetrics().horizontalAdvance(label) > labelWidth;
  auto* caption = new Caption(label);
  caption->setToolTip(plainToolTip(help.isEmpty() ? label : label + ": " + help));
  QWidget* head = button == nullptr ? caption : sideBySide({caption, button});
  head->setFixedHeight(fontMetrics().height() + (wide ? 5 : 10));
  field->setToolTip(plainToolTip(help));
  field->setAccessibleName(label);
  if (wide) {
    addWide(head);
    addWide(field);
  } else {
    const int row = grid_->rowCount();
    grid_->addWidget(head, row, 0, Qt::AlignTop);
    grid_->addWidget(field, row, 1);
  }
}

void Form::addWide(QWidget* widget) { grid_->addWidget(widget, grid_->rowCount(), 0, 1, 2); }

QLabel* Form::addNote(const QString& text) {
  QLabel* note = makeLabel(text, "muted");
  addWide(note);
  return note;
}

QLineEdit* Form::addText(const QString& name, const QString& label, const Read& read, const Write& write,
                         const QString& help) {
  QLabel* refusal = makeRefusal();
  QLineEdit* field = makeText(name, read, write, refusal);
  addRow(label, field, help);
  addWide(refusal);
  return field;
}

QComboBox* Form::addChoice(const QString& name, const QString& label, const QStringList& choices,
                           const std::function<int()>& read, const std::function<void(int)>& write,
                           const QString& help) {
  auto* box = new QComboBox;
  box->setObjectName(name);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->addItems(choices);
  addRow(label, box, help);
  follow([box, read] { box->setCurrentIndex(read()); });
  connect(box, &QComboBox::activated, this, write);
  return box;
}

QLineEdit* Form::makeText(const QString& name, const Read& read, const Write& write, QLabel* refusal) {
  auto* field = new QLineEdit;
  field->setObjectName(name);
  // What the user is typing, or has had refused, stays until the value itself changes.
  follow([=, shown = std::optional<QString>()]() mutable {
    if (const QString text = read(); std::exchange(shown, text) != text) {
      field->setText(text);
      field->setCursorPosition(field->hasFocus() ? static_cast<int>(text.size()) : 0);
      showRefusal(*field, *refusal, {});
    }
  });
  connect(field, &QLineEdit::editingFinished, this, [=] {
    if (!field->isModified()) {
      return;
    }
    field->setModified(false);
    try {
      write(field->text().trimmed());
      showRefusal(*field, *refusal, {});
    } catch (const std::exception& error) {
      showRefusal(*field, *refusal, error.what());
    }
  });
  return field;
}

QLabel* Form::makeRefusal() {
  QLabel* label = makeLabel({}, "error");
  label->setObjectName("refusal");
  label->hide();
  return label;
}

void Form::follow(std::function<void()> show) { followers_.emplace_back(std::move(show))(); }

void Form::refresh() {
  for (const auto& show : followers_) {
    show();
  }
}

} // namespace devs::gui
