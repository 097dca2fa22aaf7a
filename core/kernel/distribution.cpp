#include <devs/distribution.h>

#include <boost/random/beta_distribution.hpp>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/lognormal_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <boost/random/triangle_distribution.hpp>
#include <boost/random/weibull_distribution.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace devs {

namespace {

namespace laws = boost::random;

template <class Function> class LawOf final : public detail::Law {
public:
  explicit LawOf(Function function) : function_(std::move(function)) {}

  Value draw(Random& random) const override { return function_(random); }
  double drawNumber(Random& random) const override { return Value(function_(random)).number(); }
  [[nodiscard]] bool drawsReals() const override {
    return std::same_as<std::invoke_result_t<Function, Random&>, double>;
  }

private:
  Function function_;
};

/// Is made from any function of a Random.
struct Draw {
  template <std::invocable<Random&> Function>
  Draw(Function function) : law(std::make_shared<const LawOf<Function>>(std::move(function))) {}

  std::shared_ptr<const detail::Law> law;
};

/// Beyond this count, the rejection tests of the counting families lose their precision.
constexpr double largestCount = 1e9;
/// The same for the shape of a gamma draw.
constexpr double largestShape = 1e14;
/// The rarest draws that must be finite have a chance of about 1e-16: so many exponential means, or normal deviations.
constexpr double exponentialReach = 37;
constexpr double normalReach = 8.3;

/// The arguments given to a family. Each reader refuses a value outside its range.
class FamilyArguments {
public:
  FamilyArguments(const Distribution::Family& family, std::span<const Value> values)
      : family_(family), values_(values) {}

  const Value& operator[](std::size_t index) const {
    static const Value missing;
    return index < values_.size() ? values_[index] : missing;
  }

  void require(bool holds, std::size_t index, std::string_view what) const {
    if (!holds) {
      const Value& given = (*this)[index];
      throw std::invalid_argument(std::string(family_.name) + ": '" + std::string(family_.arguments[index]) +
                                  "' must be " + std::string(what) +
                                  (given.isNone() ? ", but is missing" : ", not " + toJson(given)));
    }
  }

  [[nodiscard]] double finite(std::size_t index) const {
    const Value& value = (*this)[index];
    require(value.isNumber() && std::isfinite(value.number()), index, "a finite number");
    return value.number();
  }
  [[nodiscard]] double positive(std::size_t index) const {
    require(finite(index) > 0, index, "above 0");
    return finite(index);
  }
  [[nodiscard]] double notNegative(std::size_t index) const {
    require(finite(index) >= 0, index, "at least 0");
    return finite(index);
  }
  [[nodiscard]] double between(std::size_t index, double low, double high) const {
    const double number = finite(index);
    if (number < low || number > high) {
      require(false, index, "from " + toText(low) + " to " + toText(high));
    }
    return number;
  }
  [[nodiscard]] double gammaShape(std::size_t index) const {
    if (positive(index) > largestShape) {
      require(false, index, "at most " + toText(largestShape));
    }
    return finite(index);
  }
  /// Blames the argument at `index` if the largest draw overflows.
  void requireFiniteDraws(double largest, std::size_t index) const {
    require(std::isfinite(largest), index, "such that no draw passes 1e308");
  }
  [[nodiscard]] std::int64_t count(std::size_t index, double least) const {
    const double number = between(index, least, largestCount);
    require(number == std::floor(number), index, "a whole number");
    return static_cast<std::int64_t>(number);
  }
  /// The upper end of an interval whose lower end is the first argument.
  [[nodiscard]] double upperEnd(std::size_t index) const {
    const double low = finite(0);
    require(finite(index) >= low, index, "at least 'min'");
    require(std::isfinite(finite(index) - low), index, "a finite distance from 'min'");
    return finite(index);
  }

private:
  const Distribution::Family& family_;
  std::span<const Value> values_;
};

/// Draws from a copy, as a Boost distribution's call is not const and threads share a Distribution.
template <class Boost> Draw drawFrom(Boost law) {
  return [law](Random& random) { return Boost(law)(random); };
}

Draw always(const Value& value) {
  return [value](Random& /*random*/) { return value; };
}

Draw uniformLaw(const FamilyArguments& given) {
  const double low = given.finite(0);
  return [low, width = given.upperEnd(1) - low](Random& random) { return low + width * random.unit(); };
}

Draw triangularLaw(const FamilyArguments& given) {
  const double low = given.finite(0);
  const double high = given.upperEnd(2);
  const double mode = given.between(1, low, high);
  // A draw takes the root of a product of two widths.
  const double width = high - low;
  given.require(width == 0 || std::isnormal(width * width), 2, "from 1e-153 to 1e154 above 'min'");
  return low == high ? always(low) : drawFrom(laws::triangle_distribution<>(low, mode, high));
}

[[gnu::noinline]] double drawExponential(Random& random, double mean) {
  return mean * laws::exponential_distribution<>()(random);
}

/// The same draw, as a test checks. Boost's first try holds 98 times in 100, and is far quicker outside of its loop.
double drawExponentialQuickly(Random& random, double mean) {
  const auto& edges = laws::detail::exponential_table<double>::table_x;
  Random trial = random;
  const auto [share, layer] = laws::detail::generate_int_float_pair<double, 8>(trial);
  const double draw = share * edges[layer];
  if (draw >= edges[layer + 1]) [[unlikely]] {
    return drawExponential(random, mean);
  }
  random = trial;
  return mean * draw;
}

Draw exponentialLaw(const FamilyArguments& given) {
  const double mean = given.notNegative(0);
  given.requireFiniteDraws(mean * exponentialReach, 0);
  return [mean](Random& random) { return drawExponentialQuickly(random, mean); };
}

/// The scale follows from the second argument.
Draw gammaDraw(const FamilyArguments& given, double shape, double scale) {
  given.require(std::isnormal(scale), 1, "further from 0");
  given.requireFiniteDraws((shape + normalReach * std::sqrt(shape) + exponentialReach) * scale, 1);
  return drawFrom(laws::gamma_distribution<>(shape, scale));
}

Draw erlangLaw(const FamilyArguments& given) {
  const auto phases = static_cast<double>(given.count(0, 1));
  return gammaDraw(given, phases, given.positive(1) / phases);
}

Draw gammaLaw(const FamilyArguments& given) {
  const double shape = given.gammaShape(0);
  return gammaDraw(given, shape, given.positive(1));
}

Draw weibullLaw(const FamilyArguments& given) {
  const double shape = given.positive(0);
  const double scale = given.positive(1);
  const double reach = std::pow(exponentialReach, 1 / shape);
  given.requireFiniteDraws(reach, 0);
  given.requireFiniteDraws(reach * scale, 1);
  return drawFrom(laws::weibull_distribution<>(shape, scale));
}

Draw normalLaw(const FamilyArguments& given) {
  const double mean = given.finite(0);
  const double deviation = given.notNegative(1);
  given.requireFiniteDraws(std::abs(mean) + normalReach * deviation, 1);
  return drawFrom(laws::normal_distribution<>(mean, deviation));
}

Draw lognormalLaw(const FamilyArguments& given) {
  const double mean = given.positive(0);
  const double spread = given.notNegative(1) / mean;
  const double variance = std::log1p(spread * spread);
  given.require(std::isfinite(variance), 1, "nearer to 'mean'");
  const double centre = std::log(mean) - variance / 2;
  const double deviation = std::sqrt(variance);
  // Only a huge mean or spread comes near either end, and scripts make a law for each draw.
  if (constexpr double safeExponent = 700; std::abs(centre) + normalReach * deviation > safeExponent) {
    given.requireFiniteDraws(std::exp(centre + normalReach * deviation), 1);
    given.require(std::exp(centre) > 0, 1, "nearer to 'mean'");
  }
  return drawFrom(laws::lognormal_distribution<>(centre, deviation));
}

Draw betaLaw(const FamilyArguments& given) {
  const double alpha = given.gammaShape(0);
  return [alpha, beta = given.gammaShape(1)](Random& random) {
    const double drawn = laws::beta_distribution<>(alpha, beta)(random);
    // Tiny shapes can underflow to 0 / 0. All of their mass is then at the two ends.
    return std::isnan(drawn) ? static_cast<double>(random.unit() < alpha / (alpha + beta)) : drawn;
  };
}

Draw bernoulliLaw(const FamilyArguments& given) {
  return [p = given.between(0, 0, 1)](Random& random) { return random.unit() < p ? 1 : 0; };
}

Draw binomialLaw(const FamilyArguments& given) {
  const std::int64_t trials = given.count(0, 0);
  return drawFrom(laws::binomial_distribution<std::int64_t>(trials, given.between(1, 0, 1)));
}

/// The whole part of an exponential draw. Boost's own refuses p = 1, and loses a small p to rounding.
Draw geometricLaw(const FamilyArguments& given) {
  return [rate = -std::log1p(-given.between(0, 1 / largestCount, 1))](Random& random) {
    return static_cast<std::int64_t>(laws::exponential_distribution<>()(random) / rate);
  };
}

Draw poissonLaw(const FamilyArguments& given) {
  const double mean = given.between(0, 0, largestCount);
  return mean == 0 ? always(0) : drawFrom(laws::poisson_distribution<std::int64_t>(mean));
}

Draw empiricalLaw(const FamilyArguments& given) {
  const Value& values = given[0];
  const Value& weights = given[1];
  given.require(values.isList() && !values.items().empty(), 0, "a list of at least one value");
  const std::size_t size = values.items().size();
  const bool equal = weights.isNone() || (weights.isList() && weights.items().empty());
  given.require(equal || (weights.isList() && weights.items().size() == size), 1, "a list as long as 'values'");

  std::vector<double> totals;
  double total = 0;
  for (std::size_t index = 0; index < size; ++index) {
    const Value weight = equal ? Value(1) : weights.items()[index];
    given.require(weight.isNumber() && weight.number() >= 0, 1, "numbers of at least 0");
    totals.push_back(total += weight.number());
  }
  given.require(std::isnormal(total), 1, "numbers with a finite sum above 0");
  return [values, totals = std::move(totals)](Random& random) {
    const auto chosen = std::upper_bound(totals.begin(), totals.end() - 1, random.unit() * totals.back());
    return values.items()[static_cast<std::size_t>(chosen - totals.begin())];
  };
}

struct FamilyTable {
  std::vector<Distribution::Family> families;
  std::vector<Draw (*)(const FamilyArguments&)> makers;

  FamilyTable() {
    add(uniformLaw, {"uniform", {"min", "max"}, "Every real from min to max is equally likely."});
    add(triangularLaw, {"triangular", {"min", "mode", "max"}, "From min to max, and most likely near mode."});
    add(exponentialLaw, {"exponential", {"mean"}, "The time between events that come at random."});
    add(erlangLaw, {"erlang", {"phases", "mean"}, "A sum of equal exponential phases. The mean is the whole sum's."});
    add(gammaLaw, {"gamma", {"shape", "scale"}, "Its mean is shape × scale."});
    add(weibullLaw,
        {"weibull", {"shape", "scale"}, "A lifetime. With a shape above 1, failure grows likelier with age."});
    add(normalLaw, {"normal", {"mean", "sd"}, "The bell curve. A draw can be negative."});
    add(lognormalLaw,
        {"lognormal", {"mean", "sd"}, "Positive and skewed. Mean and sd are the draws', not their logarithms'."});
    add(betaLaw, {"beta", {"alpha", "beta"}, "From 0 to 1, with the mean alpha / (alpha + beta)."});
    add(bernoulliLaw, {"bernoulli", {"p"}, "1 with probability p, and otherwise 0."});
    add(binomialLaw, {"binomial", {"trials", "p"}, "The successes in so many trials, each with probability p."});
    add(geometricLaw, {"geometric", {"p"}, "The failures before the first success: 0, 1, 2 and so on."});
    add(poissonLaw, {"poisson", {"mean"}, "The number of random events in an interval."});
    add(empiricalLaw, {"empirical",
                       {"values", "weights"},
                       "One of the values, in proportion to its weight. With no weights, all are equally likely."});
  }

  void add(Draw (*maker)(const FamilyArguments&), Distribution::Family family) {
    makers.push_back(maker);
    families.push_back(std::move(family));
  }
};

const FamilyTable& familyTable() {
  static const FamilyTable table;
  return table;
}

std::string commaSeparated(const std::vector<std::string_view>& names) {
  std::string text;
  for (const std::string_view name : names) {
    text.append(text.empty() ? "" : ", ").append(name);
  }
  return text;
}

std::size_t familyIndex(std::string_view name) {
  const auto& families = familyTable().families;
  const auto found = std::ranges::find(families, name, &Distribution::Family::name);
  if (found == families.end()) {
    std::vector<std::string_view> names(families.size());
    std::ranges::transform(families, names.begin(), &Distribution::Family::name);
    throw std::invalid_argument("there is no distribution '" + std::string(name) + "'; the choices are " +
                                commaSeparated(names));
  }
  return static_cast<std::size_t>(found - families.begin());
}

[[noreturn]] void rejectArguments(const Distribution::Family& family, const std::string& reason) {
  throw std::invalid_argument(std::string(family.name) + "(" + commaSeparated(family.arguments) + ") " + reason);
}

} // namespace

std::span<const Distribution::Family> Distribution::families() { return familyTable().families; }

Distribution Distribution::of(std::string_view family, std::span<const Value> arguments) {
  const std::size_t index = familyIndex(family);
  const Family& found = families()[index];
  if (arguments.size() > found.arguments.size()) {
    rejectArguments(found, "cannot take " + std::to_string(arguments.size()) + " arguments");
  }
  Distribution distribution;
  distribution.law_ = familyTable().makers[index]({found, arguments}).law;
  return distribution;
}

Distribution Distribution::fromRecord(const Value& record) {
  const Value* name = record.find("distribution");
  if (name == nullptr || !name->isText()) {
    throw std::invalid_argument("a distribution is a record that names its family, such as "
                                R"({"distribution": "exponential", "mean": 8}, not )" +
                                toJson(record));
  }
  const Family& family = families()[familyIndex(name->text())];
  std::vector<Value> arguments(family.arguments.size());
  for (const Field& field : record.fields()) {
    const auto argument = std::ranges::find(family.arguments, field.name);
    if (argument != family.arguments.end()) {
      arguments[static_cast<std::size_t>(argument - family.arguments.begin())] = field.value;
    } else if (field.name != "distribution") {
      rejectArguments(family, "has no argument '" + field.name + "'");
    }
  }
  return of(family.name, arguments);
}

} // namespace devs
