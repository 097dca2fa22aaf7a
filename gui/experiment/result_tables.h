#pragma once

#include "experiment/results.h"

#include <QAbstractTableModel>

namespace devs::gui {

/// Results as they are looked at: each scenario's means, or its differences from a baseline.
struct Findings {
  [[nodiscard]] experiment::Estimate estimate(std::size_t scenario, std::size_t response) const {
    return baseline ? results->difference(scenario, *baseline, response) : results->estimate(scenario, response);
  }

  std::shared_ptr<const experiment::Results> results{};
  std::optional<std::size_t> baseline{};
};

/// With enough digits to tell the ends of the interval from the mean.
QString meanText(const experiment::Estimate& estimate);
QString intervalText(const experiment::Estimate& estimate);

/// A table that starts with a column for each factor, and works out only the cells that are in view.
class FindingsTable : public QAbstractTableModel {
public:
  using QAbstractTableModel::QAbstractTableModel;

  void setFindings(Findings findings);
  /// More runs have finished.
  virtual void refresh();

  [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
  [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

protected:
  [[nodiscard]] const Findings& findings() const { return findings_; }
  [[nodiscard]] const experiment::Design& design() const { return findings_.results->design(); }

  /// Empty beyond the factors' columns.
  [[nodiscard]] std::optional<QString> setting(std::size_t scenario, std::size_t column) const;

private:
  [[nodiscard]] virtual std::size_t rows() const = 0;
  /// Of the columns after the factors.
  [[nodiscard]] virtual QStringList titles() const = 0;
  [[nodiscard]] virtual QString cell(std::size_t row, std::size_t column) const = 0;

  Findings findings_;
};

/// For each response, a heading and then a row for each scenario.
class EstimatesTable final : public FindingsTable {
public:
  using FindingsTable::FindingsTable;
  void refresh() override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] std::size_t rowsPerResponse() const { return design().scenarioCount() + 1; }

private:
  [[nodiscard]] std::size_t rows() const override { return design().shownResponses() * rowsPerResponse(); }
  [[nodiscard]] QStringList titles() const override;
  [[nodiscard]] QString cell(std::size_t row, std::size_t column) const override;

  mutable std::map<std::pair<std::size_t, std::size_t>, experiment::Estimate> known_;
};

/// A row for each run, at its number.
class RunsTable final : public FindingsTable {
public:
  using FindingsTable::FindingsTable;

private:
  [[nodiscard]] std::size_t rows() const override { return design().runCount(); }
  [[nodiscard]] QStringList titles() const override;
  [[nodiscard]] QString cell(std::size_t run, std::size_t column) const override;
};

} // namespace devs::gui
