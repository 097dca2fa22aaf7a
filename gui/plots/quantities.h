#pragma once

#include <devs/value.h>

#include <map>
#include <set>
#include <string>

namespace devs::gui {

class Replay;

/// What there is to plot of one component, as far as it is known: scripts do not declare their variables, nor ports
/// their fields.
class Quantities {
public:
  enum class Source : std::uint8_t { State, Output, Input };

  /// Adds a variable or port with no value seen yet.
  void declare(Source source, const std::string& name);
  /// Adds a variable or port, and the fields of a record or the length of a list.
  void learn(Source source, const std::string& name, const Value& value);
  /// Adds what a series means by `name`, which may have fields, and by its `source`.
  void include(const std::string& name, std::string_view source);

  /// Each is a name and any fields, joined by dots.
  [[nodiscard]] const std::map<Source, std::set<std::string>>& names() const { return names_; }
  /// The `source` that a series needs to mean this quantity: empty unless a port has the same name.
  [[nodiscard]] std::string qualifier(Source source, const std::string& name) const;

  static std::string_view spelling(Source source);

  bool operator==(const Quantities&) const = default;

private:
  [[nodiscard]] bool isPort(Source side, const std::string& name) const;
  void learnFields(Source source, const std::string& name, const Value& value, int depth);

  std::map<Source, std::set<std::string>> names_;
};

/// Runs the first rounds of the model to see what a component's variables and messages are like.
Quantities discoverQuantities(Replay& replay, const std::string& path);

} // namespace devs::gui
