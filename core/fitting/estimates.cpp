#include "fitting/estimates.h"

#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/geometric.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <boost/math/distributions/triangular.hpp>
#include <boost/math/distributions/uniform.hpp>
#include <boost/math/distributions/weibull.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/roots.hpp>

#include <algorithm>
#include <numbers>

namespace devs::fitting {
namespace {

namespace math = boost::math;
using Plain = math::policies::policy<math::policies::promote_double<false>,
                                     math::policies::overflow_error<math::policies::ignore_error>,
                                     math::policies::discrete_quantile<math::policies::integer_round_up>>;

template <class Boost>
Law lawOf(const std::string& family, const std::vector<double>& arguments, const Boost& law, bool isDiscrete = false) {
  const auto [low, high] = std::pair<double, double>(math::range(law));
  const auto floored = [isDiscrete](double x) { return isDiscrete ? std::floor(x) : x; };
  return {.family = family,
          .arguments = arguments,
          .isDiscrete = isDiscrete,
          .density = [law, low = low, high = high,
                      floored](double x) { return x < low || x > high ? 0 : math::pdf(law, floored(x)); },
          .below = [law, low = low, high = high,
                    floored](double x) { return x < low ? 0 : math::cdf(law, std::min(floored(x), high)); },
          .above = [law, low = low, high = high, floored](
                       double x) { return x < low ? 1 : math::cdf(math::complement(law, std::min(floored(x), high))); },
          .quantile = [law](double share) { return math::quantile(law, share); }};
}

/// Of a function that rises through 0 somewhere above 0.
double risingRoot(const std::function<double(double)>& function, double guess) {
  std::uintmax_t tries = 300;
  const auto [low, high] =
      math::tools::bracket_and_solve_root(function, guess, 2.0, true, math::tools::eps_tolerance<double>(40), tries);
  return (low + high) / 2;
}

double leastOf(const std::function<double(double)>& function, double from, double to) {
  constexpr int bits = 24;
  return math::tools::brent_find_minima(function, from, to, bits).first;
}

double logOf(double value) { return std::log(value); }

Law gammaOf(const std::string& family, const std::vector<double>& arguments, double shape, double mean) {
  return lawOf(family, arguments, math::gamma_distribution<double, Plain>(shape, mean / shape));
}

void addGammas(const Sample& sample, std::vector<Law>& laws) {
  const double spread = -sample.meanOf([&](double value) { return std::log(value / sample.mean); });
  const double shape = risingRoot([&](double k) { return spread + math::digamma(k) - std::log(k); }, 0.5 / spread);
  laws.push_back(gammaOf("gamma", {shape, sample.mean / shape}, shape, sample.mean));
  const auto likelihood = [&](double k) { return k * (std::log(k) - 1 - spread) - std::lgamma(k); };
  const double phases = std::max({std::max(std::floor(shape), 1.0), std::ceil(shape)},
                                 [&](double one, double other) { return likelihood(one) < likelihood(other); });
  if (phases > 1) {
    laws.push_back(gammaOf("erlang", {phases, sample.mean}, phases, sample.mean));
  }
}

void addWeibull(const Sample& sample, std::vector<Law>& laws) {
  const double largest = sample.values.back();
  const double meanLog = sample.meanOf([&](double value) { return std::log(value / largest); });
  const auto meanPower = [&](double k) {
    return sample.meanOf([&](double value) { return std::pow(value / largest, k); });
  };
  const auto slope = [&](double k) {
    const auto weighted = [&](double value) { return std::pow(value / largest, k) * std::log(value / largest); };
    return sample.meanOf(weighted) / meanPower(k) - 1 / k - meanLog;
  };
  const double shape = risingRoot(slope, sample.mean / sample.deviation);
  const double scale = largest * std::pow(meanPower(shape), 1 / shape);
  laws.push_back(lawOf("weibull", {shape, scale}, math::weibull_distribution<double, Plain>(shape, scale)));
}

void addLognormal(const Sample& sample, std::vector<Law>& laws) {
  const double centre = sample.meanOf(logOf);
  const double variance = sample.meanOf([&](double value) { return std::pow(std::log(value) - centre, 2); });
  const double mean = std::exp(centre + variance / 2);
  laws.push_back(lawOf("lognormal", {mean, mean * std::sqrt(std::expm1(variance))},
                       math::lognormal_distribution<double, Plain>(centre, std::sqrt(variance))));
}

void addBeta(const Sample& sample, std::vector<Law>& laws) {
  if (sample.values.back() >= 1) {
    return;
  }
  const double meanLog = sample.meanOf(logOf);
  const double meanLogOfRest = sample.meanOf([](double value) { return std::log1p(-value); });
  const auto betaFor = [&](double alpha) {
    return risingRoot([&](double beta) { return math::digamma(beta) - math::digamma(alpha + beta) - meanLogOfRest; },
                      alpha);
  };
  const double alpha =
      risingRoot([&](double a) { return math::digamma(a) - math::digamma(a + betaFor(a)) - meanLog; }, 1);
  laws.push_back(lawOf("beta", {alpha, betaFor(alpha)}, math::beta_distribution<double, Plain>(alpha, betaFor(alpha))));
}

/// For given ends, the likeliest mode is one of the values. Returns the log-likelihood, and that mode.
std::pair<double, double> bestTriangle(const Sample& sample, double low, double high) {
  double rising = 0;
  double falling = sample.size * sample.meanOf([&](double value) { return std::log(high - value); });
  std::pair<double, double> best{-HUGE_VAL, low};
  for (std::size_t index = 0; index < sample.values.size(); ++index) {
    const double left = std::log(sample.values[index] - low);
    const double right = std::log(high - sample.values[index]);
    rising += sample.counts[index] * left;
    falling -= sample.counts[index] * right;
    const double likelihood =
        rising - sample.ranks[index] * left + falling - (sample.size - sample.ranks[index]) * right;
    best = std::max(best, {likelihood, sample.values[index]});
  }
  return {best.first + sample.size * std::log(2 / (high - low)), best.second};
}

void addTriangular(const Sample& sample, std::vector<Law>& laws) {
  // The search looks at every value hundreds of times, so a large sample is thinned for it.
  constexpr int mostValues = 5000;
  std::vector<double> kept;
  for (int rank = 0; sample.values.size() > mostValues && rank <= mostValues; ++rank) {
    kept.push_back(sample.quantile(static_cast<double>(rank) / mostValues));
  }
  const Sample searched = kept.empty() ? sample : Sample(kept);
  const double least = sample.values.front();
  const double most = sample.values.back();
  const double width = most - least;
  // What is never negative gets a distribution that is not.
  const double room = least > 0 ? std::min(least, width) : width;
  double low = least - room / 10;
  double high = most + width / 10;
  for (int round = 0; round < 8; ++round) {
    constexpr double closest = -20;
    low = least - room * std::exp(leastOf(
                             [&](double x) { return -bestTriangle(searched, least - room * std::exp(x), high).first; },
                             closest, 0));
    high = most + width * std::exp(leastOf(
                              [&](double x) { return -bestTriangle(searched, low, most + width * std::exp(x)).first; },
                              closest, 0));
  }
  const double mode = bestTriangle(sample, low, high).second;
  laws.push_back(lawOf("triangular", {low, mode, high}, math::triangular_distribution<double, Plain>(low, mode, high)));
}

void addCounts(const Sample& sample, std::vector<Law>& laws) {
  const double mean = sample.mean;
  const double most = sample.values.back();
  laws.push_back(lawOf("poisson", {mean}, math::poisson_distribution<double, Plain>(mean), true));
  laws.push_back(
      lawOf("geometric", {1 / (1 + mean)}, math::geometric_distribution<double, Plain>(1 / (1 + mean)), true));
  if (most == 1) {
    laws.push_back(lawOf("bernoulli", {mean}, math::binomial_distribution<double, Plain>(1, mean), true));
  } else if (sample.deviation * sample.deviation < mean) {
    const auto loss = [&](double trials) {
      const double ways =
          sample.meanOf([&](double value) { return std::lgamma(trials + 1) - std::lgamma(trials - value + 1); });
      return -ways - mean * std::log(mean / trials) - (trials - mean) * std::log1p(-mean / trials);
    };
    const double best = leastOf(loss, most, 100 * most);
    const double trials = loss(std::floor(best)) <= loss(std::ceil(best)) ? std::floor(best) : std::ceil(best);
    laws.push_back(lawOf("binomial", {trials, mean / trials},
                         math::binomial_distribution<double, Plain>(trials, mean / trials), true));
  }
}

} // namespace

std::vector<Law> estimateLaws(const Sample& sample) {
  const double least = sample.values.front();
  const double most = sample.values.back();
  std::vector<Law> laws{lawOf("normal", {sample.mean, sample.deviation},
                              math::normal_distribution<double, Plain>(sample.mean, sample.deviation)),
                        lawOf("uniform", {least, most}, math::uniform_distribution<double, Plain>(least, most))};
  if (least < 0) {
    addTriangular(sample, laws);
    return laws;
  }
  laws.push_back(gammaOf("exponential", {sample.mean}, 1, sample.mean));
  if (constexpr double largestCount = 1e6; sample.isOfCounts && most < largestCount) {
    addCounts(sample, laws);
  }
  // A 0 was rounded from somewhere below half of the next value. This is the geometric mean of that stretch.
  Sample positive = sample;
  const double standIn = least == 0 ? sample.values[1] / 2 / std::numbers::e : 0;
  positive.values.front() += standIn;
  positive.mean += standIn * sample.counts.front() / sample.size;
  const std::size_t first = laws.size();
  for (const auto add : {addGammas, addWeibull, addLognormal, addBeta, addTriangular}) {
    try {
      add(positive, laws);
    } catch (const std::exception&) {
      continue; // Its arguments lie beyond what a double can find.
    }
  }
  std::ranges::for_each(std::span(laws).subspan(first), [&](Law& law) { law.zeroStandIn = standIn; });
  return laws;
}

} // namespace devs::fitting
