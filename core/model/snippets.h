#pragma once

#include "model/model.h"

#include <map>
#include <set>

namespace devs::model {

/// Turns the pieces of Lua in a state diagram or an invariant, in which variables and parameters stand bare, into those
/// of a script. Each function throws std::invalid_argument for bad syntax or an unknown name.
class Snippets {
public:
  /// The names that only some pieces know, such as `value`, with what stands for each.
  using Locals = std::map<std::string, std::string, std::less<>>;

  Snippets(const Model& model, const Type& type);

  /// On one line, without comments. A value that is no text is a constant.
  [[nodiscard]] std::string expression(const Value& written, const Locals& locals = {}) const;
  [[nodiscard]] std::string statements(const std::string& written, const Locals& locals) const;
  /// Why a variable cannot have that name. Empty if it can.
  static std::string whyNoVariableName(const std::string& name);

private:
  [[nodiscard]] std::string translate(std::string_view code, const Locals& locals, bool asOneLine) const;
  [[nodiscard]] std::string meaningOf(std::string_view name, bool isCalled, const Locals& locals) const;
  void learnFromScript(const std::string& source);

  const Model& model_;
  std::set<std::string, std::less<>> variables_;
  std::set<std::string, std::less<>> parameters_;
  /// Those that a script defines.
  std::set<std::string, std::less<>> globals_;
};

} // namespace devs::model
