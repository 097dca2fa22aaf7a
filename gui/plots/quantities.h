#pragma once

#include <devs/simulator.h>

#include <map>
#include <set>
#include <string>

namespace devs::gui {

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

  static std::string_view nameOf(Source source);

  bool operator==(const Quantities&) const = default;

private:
  [[nodiscard]] bool isPort(Source side, const std::string& name) const;
  void learnFields(Source source, const std::string& name, const Value& value, int depth);

  std::map<Source, std::set<std::string>> names_;
};

/// Runs the first rounds of a fresh simulator, or those before it fails, to see what the variables and messages of
/// `components` are like.
std::map<ComponentId, Quantities> discoverQuantities(Simulator& simulator, std::span<const ComponentId> components);

} // namespace devs::gui
