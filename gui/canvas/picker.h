#pragma once

#include <QFrame>
#include <QIcon>

#include <functional>
#include <vector>

class QLabel;
class QLineEdit;
class QListWidget;

namespace devs::gui::canvas {

/// A search box with a list under it, floating over its parent until it is used, dismissed or left.
class Picker : public QFrame {
  Q_OBJECT

public:
  struct Choice {
    QString title;
    QString detail;
    QIcon icon;
    std::function<void()> take;
  };
  using Search = std::function<std::vector<Choice>(const QString& query)>;
  /// More would not be read, and a large level has thousands.
  static constexpr std::size_t maxChoices = 100;

  explicit Picker(QWidget* parent);

  void open(QPoint near, const QString& prompt, const QString& query, Search search);
  void dismiss();

Q_SIGNALS:
  void dismissed();

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void refill();
  void take(int row);

  QLineEdit* query_;
  QListWidget* list_;
  QLabel* nothing_;
  Search search_;
  std::vector<Choice> choices_;
};

} // namespace devs::gui::canvas
