#include "fitting/fit.h"

#include "fitting/rates.h"

#include <devs/distribution.h>

#include <QString>
#include <boost/math/distributions/chi_squared.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace devs::fitting {
namespace {

/// Each warning is raised in error for about one sample in a hundred.
constexpr double significance = 0.01;

double chiSquareTail(double statistic, double freedom) {
  return std::isfinite(statistic) ? cdf(complement(boost::math::chi_squared(freedom), statistic)) : 0;
}

/// From the nearer tail, where the digits are.
double chanceBetween(const Law& law, double from, double to) {
  return law.below(from) < 0.5 ? law.below(to) - law.below(from) : law.above(from) - law.above(to);
}

double logLikelihoodOf(const Law& law, const Sample& sample) {
  // A whole number stands for all that rounds to it, so that counting families and others can be compared.
  return sample.size * sample.meanOf([&](double value) {
    return std::log(sample.isOfCounts ? chanceBetween(law, value - 0.5, value + 0.5)
                                      : law.density(value == 0 ? law.zeroStandIn : value));
  });
}

/// Half-way to the next value: where rounding would part the two.
double borderAfter(const Sample& sample, std::size_t index) {
  return std::midpoint(sample.values[index], sample.values[index + 1]);
}

double distanceOf(const Law& law, const Sample& sample) {
  double largest = 0;
  for (std::size_t index = 0; index + (sample.isRounded() ? 1 : 0) < sample.values.size(); ++index) {
    const double expected = law.below(sample.isRounded() ? borderAfter(sample, index) : sample.values[index]);
    const double before = sample.ranks[index] - (sample.isRounded() ? 0 : sample.counts[index]);
    largest = std::max(
        {largest, std::abs(sample.ranks[index] / sample.size - expected), std::abs(before / sample.size - expected)});
  }
  return largest;
}

/// The classes are equally likely under the law, as far as rounded values allow, and each expects five values or more.
std::optional<double> pValueOf(const Law& law, const Sample& sample) {
  const double wanted = std::max(std::floor(std::min(2 * std::pow(sample.size, 0.4), sample.size / 5)), 1.0);
  std::vector<std::pair<double, double>> borders{{0, 0}};
  for (int count = 1; count < wanted; ++count) {
    double border = law.quantile(count / wanted);
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(sample.values, border) - sample.values.begin());
    if (sample.isRounded() && next > 0 && next < sample.values.size()) {
      border = borderAfter(sample, next - 1);
    }
    const double expected = sample.size * law.below(border);
    constexpr double fewest = 4.999;
    if (expected - borders.back().first >= fewest && sample.size - expected >= fewest) {
      borders.emplace_back(expected, next > 0 ? sample.ranks[next - 1] : 0);
    }
  }
  borders.emplace_back(sample.size, sample.size);
  double statistic = 0;
  for (std::size_t index = 1; index < borders.size(); ++index) {
    const double expected = borders[index].first - borders[index - 1].first;
    statistic += std::pow(borders[index].second - borders[index - 1].second - expected, 2) / expected;
  }
  const auto freedom = static_cast<double>(std::ssize(borders) - 2 - std::ssize(law.arguments));
  return freedom > 0 ? std::optional(chiSquareTail(statistic, freedom)) : std::nullopt;
}

Fit judge(Law law, const Sample& sample) {
  Fit fit{.law = std::move(law)};
  fit.logLikelihood = logLikelihoodOf(fit.law, sample);
  fit.aic = 2 * static_cast<double>(fit.law.arguments.size()) - 2 * fit.logLikelihood;
  fit.distance = distanceOf(fit.law, sample);
  fit.pValue = pValueOf(fit.law, sample);
  const int digits = 6 + static_cast<int>(std::log10(std::max(std::abs(sample.mean) / sample.deviation, 1.0)));
  for (double& argument : fit.law.arguments) {
    argument = QString::number(argument, 'g', digits).toDouble();
  }
  return fit;
}

/// Ljung and Box's test on the ranks, which a long tail does not mislead.
std::optional<std::string> warnOfCorrelation(std::span<const double> values, const Sample& sample) {
  constexpr std::size_t mostLags = 10;
  std::vector<double> centred(values.size());
  std::ranges::transform(values, centred.begin(), [&](double value) {
    const auto index = static_cast<std::size_t>(std::ranges::lower_bound(sample.values, value) - sample.values.begin());
    return sample.ranks[index] - (sample.counts[index] + sample.size) / 2;
  });
  const auto product = [&](std::size_t lag) {
    return std::inner_product(centred.begin() + static_cast<std::ptrdiff_t>(lag), centred.end(), centred.begin(), 0.0);
  };
  const std::size_t lags = std::min(mostLags, values.size() / 5);
  double statistic = 0;
  for (std::size_t lag = 1; lag <= lags; ++lag) {
    statistic += sample.size * (sample.size + 2) * std::pow(product(lag) / product(0), 2) /
                 (sample.size - static_cast<double>(lag));
  }
  if (chiSquareTail(statistic, static_cast<double>(lags)) >= significance) {
    return std::nullopt;
  }
  return "The values are correlated in order (" + QString::number(product(1) / product(0), 'f', 2).toStdString() +
         " from one to the next). Independent draws would lose that pattern.";
}

} // namespace

bool Fit::isRejected() const { return pValue && *pValue < significance; }

std::string Fit::text() const {
  std::string list;
  for (const double argument : law.arguments) {
    list += (list.empty() ? "" : ", ") + toText(argument);
  }
  return law.family + '(' + list + ')';
}

Value Fit::record() const {
  const auto family = std::ranges::find(Distribution::families(), law.family, &Distribution::Family::name);
  std::vector<Field> fields{{"distribution", law.family}};
  for (std::size_t index = 0; index < law.arguments.size(); ++index) {
    fields.push_back({std::string(family->arguments[index]), law.arguments[index]});
  }
  return Value::record(std::move(fields));
}

Fits::Fits(const Measurements& data) : sample(data.values) {
  for (Law& law : estimateLaws(sample)) {
    try {
      Fit fit = judge(std::move(law), sample);
      Distribution::fromRecord(fit.record());
      ranked.insert(ranked.end(), std::isfinite(fit.aic) ? 1 : 0, fit);
    } catch (const std::exception&) {
      continue; // It could not be drawn from.
    }
  }
  if (ranked.empty()) {
    throw std::invalid_argument("no distribution can be fitted to these values");
  }
  std::ranges::stable_sort(ranked, {}, &Fit::aic);
  if (!ranked.front().pValue) {
    warnings.emplace_back("There are too few values, or too few different ones, to test the fit.");
  } else if (std::ranges::all_of(ranked, [](const Fit& fit) { return !fit.pValue || fit.isRejected(); })) {
    warnings.push_back("Nothing fits: each family is rejected at the 1% level, and the best is off by up to " +
                       QString::number(100 * ranked.front().distance, 'f', 1).toStdString() +
                       "% of the values. Use the data themselves.");
  } else if (ranked.front().isRejected()) {
    warnings.push_back(
        "The first is rejected at the 1% level. " +
        std::ranges::find_if(ranked, [](const Fit& fit) { return fit.pValue && !fit.isRejected(); })->text() +
        " is not.");
  }
  if (const std::optional<std::string> warning = warnOfCorrelation(data.values, sample)) {
    warnings.push_back(*warning);
  }
  if (!data.instants.empty()) {
    const HourlyRates hours(data.instants, HourlyRates::Cycle::Day);
    if (hours.freedom() > 0 && chiSquareTail(hours.unevenness(), hours.freedom()) < significance) {
      warnings.emplace_back(
          "The rate changes with the hour of the day, which no distribution of gaps gives. Use rates by hour.");
    }
  }
}

Value Fits::empirical() const {
  std::vector<Value> weights;
  std::ranges::transform(sample.counts, std::back_inserter(weights),
                         [](double count) { return static_cast<std::int64_t>(count); });
  weights.resize(std::ranges::max(sample.counts) > 1 ? weights.size() : 0);
  return Value::record({{"distribution", "empirical"},
                        {"values", Value::list({sample.values.begin(), sample.values.end()})},
                        {"weights", Value::list(std::move(weights))}});
}

} // namespace devs::fitting
