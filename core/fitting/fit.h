#pragma once

#include "fitting/data_table.h"
#include "fitting/estimates.h"

#include <devs/value.h>

namespace devs::fitting {

struct Fit {
  /// As the inspector takes it: "lognormal(8.1, 3.2)".
  [[nodiscard]] std::string text() const;
  /// As a parameter holds it.
  [[nodiscard]] Value record() const;
  /// At the 1% level.
  [[nodiscard]] bool isRejected() const;

  /// Its arguments are rounded, to far less than their uncertainty.
  Law law;
  double logLikelihood = 0;
  double aic = 0;
  /// Kolmogorov and Smirnov's: the largest gap between its distribution function and the sample's.
  double distance = 0;
  /// Of Pearson's chi-square test, which allows for the estimated arguments. Empty if there are too few values.
  std::optional<double> pValue{};
};

struct Fits {
  /// Throws std::invalid_argument as Sample does.
  explicit Fits(const Measurements& data);

  /// The values themselves, as an empirical distribution.
  [[nodiscard]] Value empirical() const;

  Sample sample;
  /// By AIC, the best first.
  std::vector<Fit> ranked;
  /// Sentences on why the best may not be good enough.
  std::vector<std::string> warnings;
};

} // namespace devs::fitting
