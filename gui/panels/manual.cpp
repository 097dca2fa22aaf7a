#include "panels/manual.h"

#include "theme/theme.h"

#include <QDesktopServices>
#include <QDir>
#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace devs::gui {
namespace {

constexpr auto firstPage = "first-model.md";
constexpr int pictureWidth = 700;

QString textOfPage(const QString& name) {
  QFile file(":/docs/" + name);
  return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

/// As code hosts make it: "Ports & bags" is "ports--bags".
QString anchorOfHeading(const QString& heading) {
  return heading.toLower().remove(QRegularExpression(R"([^\w\- ])")).replace(' ', '-');
}

/// Qt's Markdown import leaves a page cramped, and its headings with no anchors.
class PageView : public QTextBrowser {
public:
  PageView() {
    setObjectName("manualPage");
    setOpenLinks(false);
    connect(this, &QTextBrowser::anchorClicked, this, &PageView::follow);
    connect(&Theme::instance(), &Theme::changed, this, &QTextBrowser::reload);
  }

protected:
  void doSetSource(const QUrl& url, QTextDocument::ResourceType type) override {
    QTextBrowser::doSetSource(url, type);
    document()->setDocumentMargin(24);
    QTextCursor batch(document());
    batch.beginEditBlock();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
      styleBlock(block);
    }
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
      if (auto* table = qobject_cast<QTextTable*>(frame)) {
        styleTable(*table);
      }
    }
    batch.endEditBlock();
    scrollToAnchor(url.fragment());
  }

private:
  void follow(const QUrl& link) {
    const QUrl target = source().resolved(link);
    if (target.scheme() != "qrc") {
      QDesktopServices::openUrl(target);
    } else if (QFile::exists(':' + target.path())) {
      setSource(target);
    }
  }

  static void styleBlock(const QTextBlock& block) {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    if (format.hasProperty(QTextFormat::BlockCodeFence)) {
      format.setBackground(color(Role::Window));
      format.setTopMargin(0);
      format.setBottomMargin(block.next().blockFormat().hasProperty(QTextFormat::BlockCodeFence) ? 0 : 10);
    } else if (format.headingLevel() > 0) {
      format.setTopMargin(format.headingLevel() == 1 ? 0 : 20);
      format.setBottomMargin(8);
    } else if (cursor.currentTable() == nullptr) {
      format.setLineHeight(3, QTextBlockFormat::LineDistanceHeight);
      format.setBottomMargin(8);
    }
    cursor.setBlockFormat(format);
    for (const QTextLayout::FormatRange& range : block.textFormats()) {
      cursor.setPosition(block.position() + range.start);
      cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
      QTextCharFormat style = range.format;
      if (style.isImageFormat()) {
        style.setProperty(QTextFormat::ImageWidth, pictureWidth);
      } else if (style.fontFixedPitch()) {
        style.setFontPointSize(codeFont().pointSizeF());
      }
      if (format.headingLevel() > 0 && range.start == 0) {
        style.setAnchor(true);
        style.setAnchorNames({anchorOfHeading(block.text())});
      }
      cursor.setCharFormat(style);
    }
  }

  static void styleTable(QTextTable& table) {
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(1);
    format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    format.setBorderBrush(color(Role::Border));
    format.setCellSpacing(0);
    format.setCellPadding(5);
    format.setBottomMargin(10);
    table.setFormat(format);
  }
};

void listPages(QListWidget& list) {
  QStringList names = QDir(":/docs").entryList({"*.md"}, QDir::Files, QDir::Name);
  std::ranges::stable_partition(names, [](const QString& name) { return name == firstPage; });
  for (const QString& name : names) {
    auto* item = new QListWidgetItem(textOfPage(name).section('\n', 0, 0).remove('#').remove('`').trimmed(), &list);
    item->setData(Qt::UserRole, name);
  }
}

QString pageOfItem(const QListWidgetItem* item) { return item->data(Qt::UserRole).toString(); }

} // namespace

Manual::Manual(QWidget* parent) : QWidget(parent, Qt::Window) {
  setWindowTitle(tr("DEVS Studio Manual"));
  resize(1040, 680);
  auto* search = new QLineEdit;
  search->setPlaceholderText(tr("Search the manual"));
  search->addAction(icon("search", Role::MutedText), QLineEdit::LeadingPosition);
  search->setFixedWidth(230);
  auto* pages = new QListWidget;
  pages->setObjectName("manualPages");
  pages->setFixedWidth(230);
  pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  listPages(*pages);
  auto* view = new PageView;
  auto* layout = new QGridLayout(this);
  layout->addWidget(search, 0, 0);
  layout->addWidget(pages, 1, 0);
  layout->addWidget(view, 0, 1, 2, 1);

  const auto findNext = [search, view] {
    if (!view->find(search->text())) {
      view->moveCursor(QTextCursor::Start);
      view->find(search->text());
    }
  };
  connect(search, &QLineEdit::returnPressed, this, findNext);
  connect(search, &QLineEdit::textChanged, this, [pages](const QString& words) {
    for (int row = 0; row < pages->count(); ++row) {
      pages->setRowHidden(row, !textOfPage(pageOfItem(pages->item(row))).contains(words, Qt::CaseInsensitive));
    }
    for (int row = 0; row < pages->count() && pages->isRowHidden(pages->currentRow()); ++row) {
      if (!pages->isRowHidden(row)) {
        pages->setCurrentRow(row);
      }
    }
  });
  connect(pages, &QListWidget::currentItemChanged, this, [view, findNext](const QListWidgetItem* item) {
    if (item != nullptr && view->source().fileName() != pageOfItem(item)) {
      view->setSource(QUrl("qrc:/docs/" + pageOfItem(item)));
      findNext();
    }
  });
  connect(view, &QTextBrowser::sourceChanged, this, [pages](const QUrl& url) {
    for (int row = 0; row < pages->count(); ++row) {
      if (pageOfItem(pages->item(row)) == url.fileName()) {
        pages->setCurrentRow(row);
      }
    }
  });
  new QShortcut(QKeySequence::Close, this, this, &QWidget::close);
  new QShortcut(QKeySequence::Find, this, search, qOverload<>(&QWidget::setFocus));
  pages->setCurrentRow(0);
}

} // namespace devs::gui
