#include "panels/form.h"

#include "theme/shortening.h"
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
    painter.drawText(rect(), Qt::AlignVCenter, shortenToFit(QFontMetricsF(font()), text_, width() + 1));
  }

private:
  QString text_;
};

/// A click may put another row's button under the pointer, which must not take the rest of a double click.
class SingleClickButton : public QToolButton {
protected:
  void mouseDoubleClickEvent(QMouseEvent* /*event*/) override {}
};

void showRejection(QLineEdit& field, QLabel& label, const QString& reason) {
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
  QToolButton* button = iconName == "remove" ? new SingleClickButton : new QToolButton;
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

Form& Form::addFold(const QString& title, bool isOpen) {
  auto* inner = new Form;
  auto* heading = new QToolButton;
  heading->setObjectName("fold-" + title);
  heading->setText(title);
  heading->setIconSize({12, 12});
  heading->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  const auto open = [inner, heading](bool shown) {
    inner->setVisible(shown);
    heading->setIcon(icon(shown ? "fold-open" : "fold-closed", Role::MutedText));
  };
  grid_->addWidget(heading, grid_->rowCount(), 0, 1, 2, Qt::AlignLeft);
  addWide(inner);
  open(isOpen);
  connect(heading, &QToolButton::clicked, inner, [inner, open] { open(inner->isHidden()); });
  follow([inner] { inner->refresh(); });
  return *inner;
}

QLabel* Form::addNote(const QString& text) {
  QLabel* note = makeLabel(text, "muted");
  addWide(note);
  return note;
}

QLineEdit* Form::addText(const QString& name, const QString& label, const Read& read, const Write& write,
                         const QString& help) {
  QLabel* rejection = makeRejection();
  QLineEdit* field = makeText(name, read, write, rejection);
  addRow(label, field, help);
  addWide(rejection);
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

QLineEdit* Form::makeText(const QString& name, const Read& read, const Write& write, QLabel* rejection) {
  auto* field = new QLineEdit;
  field->setObjectName(name);
  field->setMaxLength(std::numeric_limits<int>::max());
  // What the user is typing, or has had refused, stays until the value itself changes.
  follow([=, shown = std::optional<QString>()]() mutable {
    if (const QString text = read(); std::exchange(shown, text) != text) {
      field->setText(text);
      field->setCursorPosition(field->hasFocus() ? static_cast<int>(text.size()) : 0);
      showRejection(*field, *rejection, {});
    }
  });
  connect(field, &QLineEdit::editingFinished, this, [=] {
    if (!field->isModified()) {
      return;
    }
    field->setModified(false);
    try {
      write(field->text().trimmed());
      showRejection(*field, *rejection, {});
    } catch (const std::exception& error) {
      showRejection(*field, *rejection, error.what());
    }
  });
  return field;
}

QLabel* Form::makeRejection() {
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
