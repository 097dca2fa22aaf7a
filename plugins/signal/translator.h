#pragma once

#include "equation_text.h"
#include "system.h"

namespace devs::qss {

/// Puts expressions on a system's tape, each after those that it reads. A name that nothing defines becomes an input.
class Translator {
public:
  /// `known` are the states.
  Translator(const EquationText& text, std::map<std::string, Node> known, System& system);

  Node nodeOf(const std::string& name, int line);
  Node translate(const Syntax& expression, int line);

private:
  using Definition = EquationText::Definition;
  /// The factor of each unknown of a loop, and lastly the rest.
  using LinearForm = std::vector<Node>;

  /// Tarjan's search. Returns the earliest place on the trail that the definition leads back to.
  std::size_t define(const Definition& definition);
  /// Has the rows change places as the run goes, so that the first has the largest number in that column.
  void raiseLargest(std::span<LinearForm> rows, std::size_t column);
  void solveLoop(std::span<const Definition* const> loop);
  LinearForm linearForm(const Syntax& expression, std::span<const Definition* const> loop, int line);
  Node translateCall(const Syntax& call, int line);
  Node translateLookup(std::span<const Syntax> arguments, int line);
  std::vector<double> numbersOf(const Syntax& list, int line);
  Node timeNode();

  System& system_;
  Tape& tape_;
  std::map<std::string, Node> nodes_;
  std::map<std::string, const Definition*> definitions_;
  std::vector<const Definition*> trail_;
};

} // namespace devs::qss
