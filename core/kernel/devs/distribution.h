#pragma once

#include <devs/random.h>
#include <devs/value.h>

#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace devs {

namespace detail {
class Law {
public:
  virtual ~Law() = default;
  virtual Value draw(Random& random) const = 0;
  virtual double drawNumber(Random& random) const = 0;
  [[nodiscard]] virtual bool drawsReals() const = 0;
};
} // namespace detail

/// A probability distribution with its arguments. Its draws are the same with every standard library.
class Distribution {
public:
  struct Family {
    std::string_view name;
    /// In the order that `of` takes them.
    std::vector<std::string_view> arguments;
    std::string_view help;
  };
  static std::span<const Family> families();

  /// Throws std::invalid_argument, naming the family or the argument at fault.
  static Distribution of(std::string_view family, std::span<const Value> arguments);
  /// Reads `{"distribution": "exponential", "mean": 8}`, and throws as `of` does.
  static Distribution fromRecord(const Value& record);

  /// An integer for the counting families, one of its values for an empirical one, and otherwise a real.
  Value draw(Random& random) const { return law_->draw(random); }
  /// As `draw(random).number()`, and quicker.
  double drawNumber(Random& random) const { return law_->drawNumber(random); }
  /// Whether its family gives nothing else.
  [[nodiscard]] bool drawsReals() const { return law_->drawsReals(); }

private:
  std::shared_ptr<const detail::Law> law_;
};

} // namespace devs
