#include "report/html_page.h"

#include "files/files.h"
#include "model/json.h"

#include <QBuffer>
#include <QImage>
#include <QPdfWriter>
#include <QTemporaryDir>
#include <QTextDocument>

namespace devs::gui {
namespace {

constexpr auto commonStyle = R"(
body { font-family: Inter, 'DejaVu Sans', sans-serif; color: #1d2430; }
h1, h2, h3 { font-weight: 600; }
h2 { margin-top: 26px; }
h3 { margin-top: 18px; margin-bottom: 6px; }
table { border-collapse: collapse; }
th, td { padding: 3px 12px 3px 0; border-bottom: 1px solid #d9dde4; }
.short { white-space: nowrap; }
.lead { font-size: large; font-weight: 600; color: #15803d; }
.aside { color: #636d7e; }
.warning { color: #b45309; }
)";

constexpr auto screenStyle = R"(
body { max-width: 860px; margin: 40px auto; padding: 0 20px; font-size: 15px; line-height: 1.45; background: white; }
h2 { margin-top: 40px; }
table { font-variant-numeric: tabular-nums; min-width: 60%; }
td { vertical-align: top; }
table { font-size: 14px; }
img { max-width: 100%; }
h2, h3 { break-after: avoid; }
)";

/// Paper has another font, as Inter's signs cannot be copied from Qt's PDF. This is in QTextDocument's pixels, of which
/// an inch has 96.
constexpr QSize paperRoom(620, 760);

} // namespace

void HtmlPage::addHeading(int level, const QString& text) {
  body_ += QStringLiteral("<h%1>%2</h%1>\n").arg(QString::number(level), text.toHtmlEscaped());
}

void HtmlPage::addParagraph(const QString& text, const char* style) {
  if (!text.isEmpty()) {
    body_ += QStringLiteral("<p class=\"%1\">%2</p>\n").arg(style, text.toHtmlEscaped().replace('\n', "<br>"));
  }
}

void HtmlPage::addTable(const QList<QStringList>& rows) {
  body_ += "<table>\n";
  for (const QStringList& row : rows) {
    const bool isHeader = &row == &rows.front();
    body_ += isHeader ? "<thead><tr>" : "<tr>";
    for (const QString& cell : row) {
      constexpr qsizetype longestUnbroken = 28;
      const char* form = cell.size() <= longestUnbroken ? "<td class=\"short\">%1</td>" : "<td>%1</td>";
      body_ += QString(isHeader ? "<th align=\"left\">%1</th>" : form).arg(cell.toHtmlEscaped());
    }
    body_ += isHeader ? "</tr></thead>\n" : "</tr>\n";
  }
  body_ += "</table>\n";
}

void HtmlPage::addPicture(const QString& description, const std::function<void(const QString&)>& draw) {
  const QTemporaryDir folder;
  const QString path = folder.filePath(medium_ == Medium::Screen ? "picture.svg" : "picture.png");
  draw(path);
  const QByteArray picture = QByteArray::fromStdString(files::readFile(path, model::maxFileBytes));
  QString attributes = "src=\"data:image/svg+xml;base64,";
  if (medium_ == Medium::Paper) {
    const QImage image = QImage::fromData(picture);
    const QSize size = image.size().scaled(paperRoom.boundedTo(image.size() / 3), Qt::KeepAspectRatio);
    attributes =
        QStringLiteral("width=\"%1\" height=\"%2\" src=\"data:image/png;base64,").arg(size.width()).arg(size.height());
  }
  body_ += "<p><img alt=\"" + description.toHtmlEscaped() + "\" " + attributes + picture.toBase64() + "\"></p>\n";
}

QByteArray HtmlPage::bytes() const {
  const QString html = "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>" +
                       title_.toHtmlEscaped() + "</title>\n<style>" + commonStyle +
                       (medium_ == Medium::Screen
                            ? screenStyle
                            : "body { font-size: 8.5pt; font-family: 'DejaVu Sans'; } th, td { font-size: 7pt; }") +
                       "</style>\n</head>\n<body>\n" + body_ + "</body>\n</html>\n";
  if (medium_ == Medium::Screen) {
    return html.toUtf8();
  }
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  {
    QPdfWriter writer(&buffer);
    writer.setTitle(title_);
    writer.setPageSize(QPageSize(QPageSize::A4));
    writer.setPageMargins({});
    QTextDocument document;
    document.setHtml(html);
    document.print(&writer);
  }
  return buffer.data();
}

} // namespace devs::gui
