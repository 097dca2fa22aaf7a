#include "fitting/fit_dialog.h"

#include "base/background.h"
#include "files/files.h"
#include "fitting/fit_figures.h"
#include "fitting/rates.h"
#include "model/tables.h"
#include "plots/chart_view.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>

namespace devs::gui {

struct FitDialog::Analysis {
  /// It throws nothing: what goes wrong is in `error`.
  Analysis(const std::function<std::string()>& read, fitting::DataTable::Reading reading) {
    try {
      const fitting::DataTable table(read());
      columns = table.usableColumns();
      column = reading.column.empty() && !columns.empty() ? columns.front() : reading.column;
      reading.column = column;
      data = table.read(reading);
      fits.emplace(data);
    } catch (const std::exception& failure) {
      error = failure.what();
      error = error.left(1).toUpper() + error.mid(1) + '.';
    }
  }

  std::vector<std::string> columns;
  std::string column;
  fitting::Measurements data;
  std::optional<fitting::Fits> fits;
  QString error;
};

FitDialog::FitDialog(const Calendar& calendar, bool takesRates, std::function<QString()> chooseCsv, QWidget* parent)
    : QDialog(parent), calendar_(calendar), takesRates_(takesRates), columns_(new QComboBox), dates_(new QComboBox),
      gaps_(new QCheckBox(tr("These are times of events"))), summary_(new QLabel), warnings_(new QLabel),
      fits_(new QTreeWidget), histogram_(new ChartView), quantiles_(new ChartView) {
  setObjectName("fitDialog");
  setWindowTitle(tr("Fit to Data"));
  setAttribute(Qt::WA_DeleteOnClose);
  for (QLabel* label : {summary_, warnings_}) {
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
  }
  summary_->setProperty("tone", "muted");
  warnings_->setObjectName("fitWarnings");
  warnings_->setProperty("tone", "notice");
  fits_->setObjectName("fits");
  fits_->setAccessibleName(tr("Fits, the best first"));
  fits_->setRootIsDecorated(false);
  fits_->setHeaderLabels({tr("Distribution"), tr("AIC above the best"), tr("Largest gap"), tr("Chi-square test")});
  fits_->headerItem()->setToolTip(1, tr("Less is better. A difference under 2 means little."));
  fits_->headerItem()->setToolTip(2, tr("Kolmogorov and Smirnov's distance between the two distribution functions."));
  fits_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  connect(fits_, &QTreeWidget::currentItemChanged, this, &FitDialog::showFit);

  auto* charts = new QHBoxLayout;
  charts->addWidget(histogram_, 3);
  charts->addWidget(quantiles_, 2);
  auto* column = new QVBoxLayout(this);
  column->addLayout(makeSourceRow(std::move(chooseCsv)));
  column->addWidget(summary_);
  column->addWidget(fits_, 3);
  column->addLayout(charts, 4);
  column->addWidget(warnings_);
  column->addLayout(makeButtonRow());
  resize(820, 620);
  showAnalysis(nullptr);
}

FitDialog::~FitDialog() {
  if (job_) {
    job_->close();
  }
}

QBoxLayout* FitDialog::makeSourceRow(std::function<QString()> chooseCsv) {
  auto* open = new QPushButton(tr("Open CSV…"));
  open->setObjectName("openData");
  auto* paste = new QPushButton(tr("Paste"));
  paste->setObjectName("pasteData");
  paste->setShortcut(QKeySequence::Paste);
  columns_->setObjectName("fitColumn");
  columns_->setAccessibleName(tr("Column"));
  columns_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  dates_->setAccessibleName(tr("Order of dates"));
  dates_->addItems({tr("dates as they show"), tr("day first"), tr("month first"), tr("year first")});
  gaps_->setToolTip(tr("Fit the gaps between them"));
  connect(open, &QPushButton::clicked, this, [this, choose = std::move(chooseCsv)] {
    if (const QString path = choose(); !path.isEmpty()) {
      load([path] { return files::readFile(path, model::maxTableBytes); });
    }
  });
  connect(paste, &QPushButton::clicked, this,
          [this] { load([text = QGuiApplication::clipboard()->text()] { return text.toStdString(); }); });
  connect(columns_, &QComboBox::activated, this, [this] {
    areEvents_.reset();
    analyse();
  });
  connect(dates_, &QComboBox::activated, this, &FitDialog::analyse);
  connect(gaps_, &QCheckBox::clicked, this, [this](bool checked) {
    areEvents_ = checked;
    analyse();
  });
  auto* row = new QHBoxLayout;
  for (QWidget* control : std::initializer_list<QWidget*>{open, paste, columns_, dates_, gaps_}) {
    row->addWidget(control);
  }
  open->setAutoDefault(false);
  paste->setAutoDefault(false);
  row->addStretch();
  return row;
}

QBoxLayout* FitDialog::makeButtonRow() {
  auto* row = new QHBoxLayout;
  const auto add = [&](const char* name, const QString& text, const std::function<void()>& use) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this, use] {
      use();
      close();
    });
    row->addWidget(button);
    return button;
  };
  const auto useRates = [this](fitting::HourlyRates::Cycle cycle) {
    Q_EMIT ratesChosen(fitting::HourlyRates(analysis_->data.instants, cycle).rows(calendar_.secondsPerUnit()));
  };
  daily_ = add("useDailyRates", tr("Use Rates by Hour"), std::bind_front(useRates, fitting::HourlyRates::Cycle::Day));
  weekly_ =
      add("useWeeklyRates", tr("By Hour of the Week"), std::bind_front(useRates, fitting::HourlyRates::Cycle::Week));
  row->addStretch();
  add("cancelFit", tr("Cancel"), [] {});
  useButtons_ << add("useData", tr("Use the Data"), [this] { Q_EMIT durationChosen(analysis_->fits->empirical()); });
  useButtons_ << add("useFit", tr("Use This Fit"), [this] {
    Q_EMIT durationChosen(analysis_->fits->ranked.at(static_cast<std::size_t>(fits_->currentIndex().row())).record());
  });
  useButtons_.back()->setProperty("primary", true);
  useButtons_.back()->setDefault(true);
  return row;
}

void FitDialog::load(std::function<std::string()> read) {
  read_ = std::move(read);
  areEvents_.reset();
  columns_->clear();
  dates_->setCurrentIndex(0);
  analyse();
}

void FitDialog::analyse() {
  const fitting::DataTable::Reading reading{.column = columns_->currentText().toStdString(),
                                            .secondsPerUnit = calendar_.hasUnit() ? calendar_.secondsPerUnit() : 60,
                                            .areEvents = areEvents_,
                                            .dateOrder = static_cast<DateOrder>(dates_->currentIndex())};
  if (job_) {
    job_->close();
  }
  job_ = std::make_shared<Channel>();
  showAnalysis(nullptr);
  job_->start([this, job = job_, read = read_, reading] {
    job->post([this, analysis = std::make_shared<const Analysis>(read, reading)] { showAnalysis(analysis); });
  });
}

void FitDialog::showAnalysis(std::shared_ptr<const Analysis> analysis) {
  analysis_ = std::move(analysis);
  fits_->clear();
  const bool hasFits = analysis_ && analysis_->fits;
  const bool hasInstants = analysis_ && !analysis_->data.instants.empty();
  QStringList warnings;
  summary_->setText(job_ ? tr("Fitting…") : tr("Open a file of measurements, or paste cells from a spreadsheet."));
  if (analysis_) {
    columns_->clear();
    std::ranges::for_each(analysis_->columns,
                          [this](const std::string& name) { columns_->addItem(QString::fromStdString(name)); });
    columns_->setCurrentText(QString::fromStdString(analysis_->column));
    summary_->clear();
    warnings << analysis_->error;
    std::ranges::transform(analysis_->data.remarks, std::back_inserter(warnings), QString::fromStdString);
  }
  if (hasFits) {
    const fitting::Fits& fits = *analysis_->fits;
    const QString unit = calendar_.hasUnit() ? QString::fromUtf8(calendar_.unit()) : "minute";
    summary_->setText(tr("%1 %2, with a mean of %3 and a standard deviation of %4.")
                          .arg(static_cast<qint64>(fits.sample.size))
                          .arg(hasInstants ? tr("gaps in %1s").arg(unit) : tr("values"))
                          .arg(fits.sample.mean, 0, 'g', 4)
                          .arg(fits.sample.deviation, 0, 'g', 4));
    std::ranges::transform(fits.warnings, std::back_inserter(warnings), QString::fromStdString);
    for (const fitting::Fit& fit : fits.ranked) {
      const QString verdict =
          fit.isRejected() ? tr("rejected") : tr("fits, p = %1").arg(fit.pValue.value_or(0), 0, 'f', 2);
      new QTreeWidgetItem(
          fits_, {QString::fromStdString(fit.text()), QString::number(fit.aic - fits.ranked.front().aic, 'f', 1),
                  QString::number(100 * fit.distance, 'f', 1) + '%', fit.pValue ? verdict : QStringLiteral("–")});
    }
    fits_->setCurrentItem(fits_->topLevelItem(0));
  }
  if (analysis_ && analysis_->data.isOfClock && !calendar_.hasUnit()) {
    warnings << tr("These values are in minutes, as the model has no unit of time. Rates by hour need one.");
  }
  warnings.removeAll(QString());
  warnings_->setText(warnings.join('\n'));
  warnings_->setVisible(!warnings.isEmpty());
  columns_->setVisible(columns_->count() > 0);
  gaps_->setVisible(columns_->count() > 0);
  gaps_->setChecked(hasInstants || areEvents_ == true);
  dates_->setVisible(dates_->currentIndex() > 0 || (analysis_ && analysis_->error.contains("day-first")));
  daily_->setVisible(takesRates_ && hasInstants && calendar_.hasUnit());
  weekly_->setVisible(!daily_->isHidden() &&
                      analysis_->data.instants.back() - analysis_->data.instants.front() > 6 * Calendar::secondsPerDay);
  std::ranges::for_each(useButtons_, [&](QPushButton* button) { button->setEnabled(hasFits); });
  showFit();
}

void FitDialog::showFit() {
  const int row = fits_->currentIndex().row();
  if (!analysis_ || !analysis_->fits || row < 0) {
    histogram_->setFigure({.title = tr("Histogram"), .message = tr("No data")});
    quantiles_->setFigure({.title = tr("Q-Q plot"), .message = tr("No data")});
    return;
  }
  const fitting::Law& law = analysis_->fits->ranked.at(static_cast<std::size_t>(row)).law;
  histogram_->setFigure(histogramWithLaw(analysis_->fits->sample, law));
  quantiles_->setFigure(quantileFigure(analysis_->fits->sample, law));
}

} // namespace devs::gui
