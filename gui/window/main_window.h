#pragma once

#include <QMainWindow>

namespace devs::gui {

class Document;
class Files;

/// The frame: its title follows the document, it opens a file dropped on it, and it asks before it closes.
class MainWindow : public QMainWindow {
  Q_OBJECT

public:
  MainWindow(Document& document, Files& files);

  /// Enters whatever is typed in the field that has the focus.
  void finishTyping();

Q_SIGNALS:
  void closing();

protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

private:
  void showTitle();

  Document& document_;
  Files& files_;
};

} // namespace devs::gui
