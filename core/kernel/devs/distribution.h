#pragma once

#include <devs/random.h>
#include <devs/value.h>

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace devs {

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
  Value draw(Random& random) const { return (*law_)(random); }

private:
  std::shared_ptr<const std::function<Value(Random&)>> law_;
};

} // namespace devs
