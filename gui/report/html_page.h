#pragma once

#include <QStringList>

#include <functional>

namespace devs::gui {

/// A page that needs no other file, in the HTML that both a browser and QTextDocument read. Every text that it is given
/// stays text.
class HtmlPage {
public:
  enum class Medium : std::uint8_t { Screen, Paper };

  HtmlPage(QString title, Medium medium) : title_(std::move(title)), medium_(medium) {}

  void addHeading(int level, const QString& text);
  void addParagraph(const QString& text, const char* style = "");
  /// The first row is the header.
  void addTable(const QList<QStringList>& rows);
  /// `draw` writes a picture to the path that it is given.
  void addPicture(const QString& description, const std::function<void(const QString&)>& draw);

  /// HTML for the screen, and PDF for paper.
  [[nodiscard]] QByteArray bytes() const;

private:
  QString title_;
  Medium medium_;
  QString body_;
};

} // namespace devs::gui
