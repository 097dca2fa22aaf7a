#include "experiment/goal.h"

#include "model/response_text.h"
#include "script/tokens.h"

#include <algorithm>

namespace devs::experiment {
namespace {

/// Turns what the user wrote into formulas, and has each measure among that shown.
class GoalResponses {
public:
  explicit GoalResponses(std::vector<std::string>& shown) : shown_(shown) {}

  void add(const std::string& name, std::string text) {
    if (text.empty()) {
      throw std::invalid_argument("a constraint compares two sides with <, <=, > or >=, as in line < 2");
    }
    if (isMeasure(text)) {
      shown_.insert(shown_.end(), std::ranges::count(shown_, text) == 0 ? 1 : 0, text);
      measures.push_back(name + "_measured=" + text);
      text = name + "_measured";
    }
    formulas.push_back(name + "=(" + text + ')');
  }
  static bool isMeasure(const std::string& text) {
    const std::size_t slash = text.find('/');
    return slash != std::string::npos && (slash == 0 || text[slash - 1] == '(' || text[slash - 1] == ':');
  }

  std::vector<std::string> measures;
  std::vector<std::string> formulas;

private:
  std::vector<std::string>& shown_;
};

} // namespace

Goal::Goal(const model::Optimisation& asked, std::vector<std::string>& responses)
    : objective(asked.minimise + asked.maximise), maximises(asked.minimise.empty()), indifference(asked.indifference) {
  if (asked.minimise.empty() == asked.maximise.empty()) {
    throw std::invalid_argument("an optimisation needs one objective, to minimise or to maximise");
  }
  if (indifference && !(*indifference > 0)) {
    throw std::invalid_argument("the indifference must be above 0");
  }
  if (!GoalResponses::isMeasure(objective) && !script::isLuaName(objective)) {
    responses.push_back("objective=" + objective);
  }
  GoalResponses hidden(responses);
  hidden.add("the_objective", objective);
  for (const std::string& text : asked.constraints) {
    const model::ConstraintText parts(text);
    if (!GoalResponses::isMeasure(text) && parts.left.find_first_of("<>") != std::string_view::npos) {
      throw std::invalid_argument("the constraint '" + text +
                                  "' compares more than once. Write each as a constraint of its own");
    }
    constraints.push_back({text, parts.relation.starts_with('<'), parts.relation.size() == 1});
    const std::string name = "constraint_" + std::to_string(constraints.size());
    hidden.add(name, std::string(parts.left));
    hidden.add(name + "_limit", std::string(parts.right));
  }
  hiddenResponses = hidden.measures.size() + hidden.formulas.size();
  responses.insert(responses.end(), hidden.measures.begin(), hidden.measures.end());
  responses.insert(responses.end(), hidden.formulas.begin(), hidden.formulas.end());
}

std::string Goal::explain(const std::string& failure) const {
  const std::string name = failure.substr(0, failure.find(' '));
  const std::string rest = failure.substr(name.size(), failure.find("; the_objective has") - name.size());
  if (name == "objective" || name == "the_objective") {
    const bool hasAddress = objective.find(':') != std::string::npos;
    return "the objective '" + objective + "'" + rest +
           (hasAddress ? ". Name each measure in a response, and compute with the names" : "");
  }
  if (constexpr std::string_view stem = "constraint_"; name.starts_with(stem)) {
    return "the constraint '" + constraints.at(std::stoul(name.substr(stem.size())) - 1).text + "'" + rest;
  }
  return "the response " + failure;
}

} // namespace devs::experiment
