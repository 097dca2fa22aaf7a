#pragma once

#include "model/model.h"

#include <QString>

#include <map>
#include <set>

namespace devs {
struct Syntax;
}

namespace devs::powerdevs {

/// The scalar part of Scilab. A variable that is given a number becomes a parameter of the model, and any other is
/// written out where it is used. What is not understood throws std::invalid_argument.
class Scilab {
public:
  /// Takes up assignments, and returns the statements that it cannot.
  QStringList run(const QString& statements);
  /// A number, a list of those, or an expression of the parameters.
  Value value(const QString& expression);
  /// The same in the language of the Equations block.
  std::string formula(const QString& expression);

  std::vector<model::Parameter> parameters;
  /// The names that were read since this was last emptied, whether they are parameters or unknown.
  std::set<std::string> used;

private:
  struct Term {
    std::string lua;
    std::string formula;
    /// If it reads no variable.
    Value constant{};
    std::set<std::string> names{};
  };
  [[nodiscard]] bool isSet(const std::string& name) const;
  bool tryToAssign(const std::string& name, const QString& expression);
  /// What it held is no longer right, so it is read as a name that nothing sets.
  void forget(const std::string& name);
  static Term constantTerm(double number);
  [[nodiscard]] Term read(const QString& expression) const;
  [[nodiscard]] Term translate(const Syntax& syntax) const;
  static Term listOf(const std::vector<Term>& items);
  static Term call(const std::string& name, const std::vector<Term>& operands);

  std::map<std::string, Term> writtenOut_;
};

} // namespace devs::powerdevs
