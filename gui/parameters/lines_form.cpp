#include "parameters/value_form.h"
#include "theme/theme.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTimer>

namespace devs::gui {
namespace {

/// A text of several lines, whose first fault is marked as it is typed. It is entered by leaving it, or by Ctrl+Enter.
class LinesForm final : public ValueForm {
public:
  explicit LinesForm(const EditingContext& context) : faultIn_(context.faultIn) {
    text_->setObjectName("lines");
    text_->setFont(codeFont());
    text_->setTabChangesFocus(true);
    text_->installEventFilter(this);
    fault_->setObjectName("linesFault");
    fault_->setProperty("tone", "error");
    fault_->setTextFormat(Qt::PlainText);
    fault_->setWordWrap(true);
    fault_->setMinimumWidth(1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(text_);
    column->addWidget(fault_);
    setFocusProxy(text_);
    pause_.setSingleShot(true);
    pause_.setInterval(400);
    connect(&pause_, &QTimer::timeout, this, &LinesForm::markFault);
    connect(text_, &QPlainTextEdit::textChanged, &pause_, qOverload<>(&QTimer::start));
    connect(text_->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](QSizeF lines) {
              text_->setFixedHeight(std::clamp(static_cast<int>(lines.height()) + 2, 10, 26) *
                                    text_->fontMetrics().lineSpacing());
            });
  }

  void display(const Value& value) override {
    QStringList lines;
    for (const Value& line : value.isList() ? value.items() : std::span(&value, 1)) {
      lines << QString::fromStdString(toText(line));
    }
    if (text_->toPlainText() != lines.join('\n')) {
      text_->setPlainText(lines.join('\n'));
    }
    text_->document()->setModified(false);
    pause_.start();
  }

  [[nodiscard]] Value read() const override {
    std::vector<Value> lines;
    std::ranges::transform(text_->toPlainText().split('\n'), std::back_inserter(lines), &QString::toStdString);
    return Value::list(std::move(lines));
  }

protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
    const auto* key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event) : nullptr;
    const bool isEntered = key != nullptr && key->keyCombination() == (Qt::CTRL | Qt::Key_Return);
    if ((isEntered || event->type() == QEvent::FocusOut) && text_->document()->isModified()) {
      text_->document()->setModified(false);
      fault_->hide();
      Q_EMIT finished();
    }
    // Escape would drop many lines of typing.
    return isEntered || (key != nullptr && key->key() == Qt::Key_Escape) || ValueForm::eventFilter(watched, event);
  }

private:
  void markFault() {
    static const QRegularExpression place(R"(line (\d+) .*)");
    const QString fault = faultIn_ ? faultIn_(read()) : QString();
    const QRegularExpressionMatch match = place.match(fault);
    QList<QTextEdit::ExtraSelection> marks;
    if (match.hasMatch()) {
      QTextEdit::ExtraSelection& mark = marks.emplaceBack();
      mark.cursor = QTextCursor(text_->document()->findBlockByNumber(match.captured(1).toInt() - 1));
      mark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
      QColor tint = color(Role::Error);
      mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
      mark.format.setUnderlineColor(tint);
      tint.setAlphaF(0.12F);
      mark.format.setBackground(tint);
    }
    text_->setExtraSelections(marks);
    fault_->setText(match.hasMatch() ? 'L' + match.captured().mid(1) + '.' : fault);
    // Once it is entered, the inspector tells the fault.
    fault_->setVisible(!fault.isEmpty() && text_->document()->isModified());
  }

  std::function<QString(const Value&)> faultIn_;
  QPlainTextEdit* text_ = new QPlainTextEdit;
  QLabel* fault_ = new QLabel;
  QTimer pause_;
};

} // namespace

ValueForm* makeLinesForm(const EditingContext& context) { return new LinesForm(context); }

} // namespace devs::gui
