#pragma once

#include "fitting/fit.h"

#include <QDialog>

class QBoxLayout;
class QCheckBox;
class QComboBox;
class QLabel;
class QTreeWidget;

namespace devs::gui {

class Channel;
class ChartView;

/// Fits a duration to a column of a file, or to pasted cells. It deletes itself when closed.
class FitDialog : public QDialog {
  Q_OBJECT

public:
  /// `chooseCsv` asks for a path. With `takesRates`, timestamps can become a Source's rates.
  FitDialog(const Calendar& calendar, bool takesRates, std::function<QString()> chooseCsv, QWidget* parent);
  ~FitDialog() override;

  /// `read` gives the bytes, on another thread.
  void load(std::function<std::string()> read);

Q_SIGNALS:
  void durationChosen(const devs::Value& duration);
  void ratesChosen(const devs::Value& rows);

private:
  struct Analysis;
  QBoxLayout* makeSourceRow(std::function<QString()> chooseCsv);
  QBoxLayout* makeButtonRow();
  void analyse();
  void showAnalysis(std::shared_ptr<const Analysis> analysis);
  void showFit();

  Calendar calendar_;
  bool takesRates_;
  /// Once the user has said.
  std::optional<bool> areEvents_;
  std::function<std::string()> read_;
  std::shared_ptr<Channel> job_;
  std::shared_ptr<const Analysis> analysis_;
  QComboBox* columns_;
  QComboBox* dates_;
  QCheckBox* gaps_;
  QLabel* summary_;
  QLabel* warnings_;
  QTreeWidget* fits_;
  ChartView* histogram_;
  ChartView* quantiles_;
  QList<QPushButton*> useButtons_;
  QPushButton* daily_ = nullptr;
  QPushButton* weekly_ = nullptr;
};

} // namespace devs::gui
