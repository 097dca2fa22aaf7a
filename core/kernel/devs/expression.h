#pragma once

#include <devs/calendar.h>
#include <devs/random.h>
#include <devs/syntax.h>
#include <devs/time.h>

#include <memory>

namespace devs {

class Environment;

/// An expression of a job's attributes, the time and random draws: `2 + 0.5 * size + exponential(3)`. Immutable, and
/// cheap to copy.
class Expression {
public:
  struct Scope {
    const Value& job;
    Ticks now;
    const Resolution& resolution;
    const Calendar& calendar;
    /// May be null unless the expression `draws`.
    Random* random = nullptr;
  };

  /// Throws std::invalid_argument, as `Syntax::parse` does.
  explicit Expression(std::string_view text);

  /// Throws std::runtime_error, as for a missing attribute.
  [[nodiscard]] Value operator()(const Scope& scope) const;
  Value operator()(const Value& job, Random& random, const Environment& environment) const;
  /// Whether its value is true, or a number other than 0.
  [[nodiscard]] bool holds(const Scope& scope) const;

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool draws() const;
  /// Whether it calls that function.
  [[nodiscard]] bool calls(std::string_view function) const;

private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

} // namespace devs
