#include "experiment/result_tables.h"

#include "parameters/value_text.h"
#include "theme/theme.h"

#include <QFont>

#include <cmath>

namespace devs::gui {

namespace {

QString rounded(double number, int digits) {
  if (std::isnan(number)) {
    return QStringLiteral("–");
  }
  // No exponent for the sizes that counts have.
  const bool large = std::abs(number) >= std::pow(10, digits - 1) && std::abs(number) < 1e12;
  return large ? QString::number(number, 'f', 0) : QString::number(number, 'g', digits);
}

/// An address's last two parts go on lines of their own, to keep its column narrow.
QString stacked(QString title) {
  for (int line = 0; line < 2; ++line) {
    if (const qsizetype end = std::max(title.lastIndexOf('.'), title.lastIndexOf('/')); end > 0) {
      title[end] = '\n';
    }
  }
  if (constexpr qsizetype longest = 10; title.size() > longest && !title.contains('\n') && title.contains('_')) {
    title.insert(title.lastIndexOf('_') + 1, '\n');
  }
  return title;
}

/// Enough to tell the ends of the interval from the mean.
int digitsFor(const experiment::Estimate& estimate) {
  const double ratio = std::abs(estimate.mean) / (estimate.high - estimate.mean);
  return std::isfinite(ratio) && ratio > 0 ? std::clamp(static_cast<int>(std::log10(ratio)) + 3, 4, 12) : 6;
}

} // namespace

QString meanText(const experiment::Estimate& estimate) { return rounded(estimate.mean, digitsFor(estimate)); }

QString intervalText(const experiment::Estimate& estimate) {
  const int digits = digitsFor(estimate);
  return std::isnan(estimate.low)
             ? rounded(estimate.low, digits)
             : QObject::tr("%1 to %2").arg(rounded(estimate.low, digits), rounded(estimate.high, digits));
}

void FindingsTable::setFindings(Findings findings) {
  beginResetModel();
  findings_ = std::move(findings);
  endResetModel();
  refresh();
}

void FindingsTable::refresh() {
  if (findings_.results) {
    Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
  }
}

int FindingsTable::rowCount(const QModelIndex& parent) const {
  return parent.isValid() || !findings_.results ? 0 : static_cast<int>(rows());
}

int FindingsTable::columnCount(const QModelIndex& parent) const {
  return parent.isValid() || !findings_.results ? 0 : static_cast<int>(std::ssize(design().sweeps) + titles().size());
}

QVariant FindingsTable::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || (role != Qt::DisplayRole && role != Qt::ToolTipRole) || !findings_.results) {
    return {};
  }
  const auto factors = std::ssize(design().sweeps);
  const QString title =
      section < factors ? QString::fromStdString(design().sweeps[section].name) : titles().value(section - factors);
  return role == Qt::ToolTipRole ? plainToolTip(title) : stacked(title);
}

QVariant FindingsTable::data(const QModelIndex& index, int role) const {
  if (role != Qt::DisplayRole && role != Qt::ToolTipRole) {
    return {};
  }
  const QString text = cell(static_cast<std::size_t>(index.row()), static_cast<std::size_t>(index.column()));
  return role == Qt::ToolTipRole && !text.isEmpty() ? plainToolTip(text) : text;
}

std::optional<QString> FindingsTable::setting(std::size_t scenario, std::size_t column) const {
  return column < design().sweeps.size() ? std::optional(formatForTyping(design().settings(scenario)[column].value))
                                         : std::nullopt;
}

QVariant EstimatesTable::data(const QModelIndex& index, int role) const {
  if (role == Qt::FontRole && static_cast<std::size_t>(index.row()) % rowsPerResponse() == 0) {
    QFont heading;
    heading.setWeight(QFont::DemiBold);
    return heading;
  }
  return FindingsTable::data(index, role);
}

void EstimatesTable::refresh() {
  known_.clear();
  FindingsTable::refresh();
}

QStringList EstimatesTable::titles() const {
  return {findings().baseline ? tr("Difference") : tr("Mean"), tr("95% interval"), tr("n")};
}

QString EstimatesTable::cell(std::size_t row, std::size_t column) const {
  const std::size_t response = row / rowsPerResponse();
  if (row % rowsPerResponse() == 0) {
    return column == 0 ? QString::fromStdString(design().responses[response]) : QString();
  }
  const std::size_t scenario = row % rowsPerResponse() - 1;
  if (const std::optional<QString> text = setting(scenario, column)) {
    return *text;
  }
  column -= design().sweeps.size();
  const auto [entry, isNew] = known_.try_emplace({scenario, response});
  if (isNew) {
    entry->second = findings().estimate(scenario, response);
  }
  const experiment::Estimate& estimate = entry->second;
  if (column == 2) {
    return QString::number(estimate.n);
  }
  if (column == 0) {
    return meanText(estimate);
  }
  return scenario == findings().baseline ? tr("baseline") : intervalText(estimate);
}

QStringList RunsTable::titles() const {
  QStringList titles{tr("Replication")};
  for (const std::string& response : std::span(design().responses).first(design().shownResponses())) {
    titles << QString::fromStdString(response);
  }
  return titles << tr("Error");
}

QString RunsTable::cell(std::size_t run, std::size_t column) const {
  if (const std::optional<QString> text = setting(design().scenarioOf(run), column)) {
    return *text;
  }
  column -= design().sweeps.size();
  if (column == 0) {
    return QString::number(design().replicationOf(run));
  }
  const experiment::Outcome* outcome = findings().results->outcome(run);
  if (outcome == nullptr) {
    return {};
  }
  if (column > design().shownResponses()) {
    return QString::fromStdString(outcome->error);
  }
  const double value = findings().results->value(run, column - 1);
  return outcome->failed() && std::isnan(value) ? tr("failed") : rounded(value, 6);
}

} // namespace devs::gui
