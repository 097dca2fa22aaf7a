#pragma once

#include "fitting/sample.h"

#include <functional>
#include <string>

namespace devs::fitting {

/// One of our distributions, with its arguments.
struct Law {
  std::string family;
  std::vector<double> arguments;
  /// It takes only whole numbers, and its density is their probability.
  bool isDiscrete = false;
  std::function<double(double)> density{};
  /// The chance of that value or less, and of more.
  std::function<double(double)> below{};
  std::function<double(double)> above{};
  std::function<double(double)> quantile{};
  /// It has no 0, so each 0 of the sample was taken for this.
  double zeroStandIn = 0;
};

/// The maximum-likelihood member of each family that can give such values.
std::vector<Law> estimateLaws(const Sample& sample);

} // namespace devs::fitting
