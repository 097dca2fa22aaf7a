#include "model/recipe.h"

#include "model/address.h"

#include <algorithm>

namespace devs::model {
namespace {

/// One part of the prototype.
struct RecipeStep {
  /// 0 for the member itself.
  std::size_t depth;
  std::string type;
  std::vector<Field> defaults;
  /// Set for a block.
  AtomicTypePtr native{};
  Indices indices{};
  std::vector<Parameter> written{};
  std::vector<Field> own{};
  std::vector<Override> overrides{};
  std::vector<std::pair<Value, Value>> structure{};
};

class Recipe {
public:
  Recipe(const Instance& parent, std::size_t position, const script::Limits& limits, const Surroundings& surroundings)
      : scope_(parent.parameters), limits_(limits), surroundings_(surroundings),
        memberValues_(readMemberValues(parent.shape->definition->source->components[position], 1)) {
    addSteps(parent, position, 0);
  }

  std::vector<std::vector<Field>> operator()(std::uint32_t number, std::span<const Field> given,
                                             Workspace& workspace) const {
    std::vector<std::vector<Field>> values;
    values.reserve(steps_.size());
    // For each depth, the parameters of the coupled component that holds what is there.
    std::vector<const std::vector<Field>*> scopes{&scope_};
    for (const RecipeStep& step : steps_) {
      const Indices indices = step.depth == 0 ? Indices{number} : step.indices;
      const auto own = step.depth == 0 ? memberValues_.find(indices) : memberValues_.end();
      values.push_back(valuesOf(step, withIndices(*scopes[step.depth], indices),
                                own != memberValues_.end() ? own->second : step.own,
                                step.depth == 0 ? given : std::span<const Field>(), workspace));
      for (std::size_t index = 0; step.native && index < values.back().size(); ++index) {
        Value& value = values.back()[index].value;
        value = bindParameter(step.native->info().parameters[index], value, surroundings_, *scopes[step.depth]);
      }
      scopes.resize(step.depth + 1);
      scopes.push_back(&values.back());
      for (const auto& [expression, expected] : step.structure) {
        if (evaluate(expression, values.back(), workspace) != expected) {
          throw std::invalid_argument("a new member would have other components or couplings than the rest of its "
                                      "population, as " +
                                      quote(expression.text()) + " differs");
        }
      }
    }
    return values;
  }

private:
  void addSteps(const Instance& parent, std::size_t position, std::size_t depth) {
    const Component& component = parent.shape->definition->source->components[position];
    const Span& span = parent.inside->spans[position];
    MemberValues memberValues = depth > 0 ? readMemberValues(component, span.shape.sizes.size()) : MemberValues();
    for (std::uint32_t number = 1; number <= (span.isPopulation ? 1 : span.shape.count()); ++number) {
      const Instance& part = *parent.inside->parts[span.first + number - 1];
      const Definition& type = *part.shape->definition;
      RecipeStep step{depth, type.name, type.defaults, type.source == nullptr ? type.atomic : nullptr};
      step.indices = span.isArray() ? span.shape.indicesOf(number) : Indices();
      step.written = component.parameters;
      step.own = memberValues[step.indices];
      if (const auto set = parent.inside->overrides.find(span.first + number - 1);
          set != parent.inside->overrides.end()) {
        std::ranges::transform(set->second, std::back_inserter(step.overrides),
                               [](const Override* one) { return *one; });
      }
      if (part.inside) {
        step.structure = part.inside->structure;
      }
      steps_.push_back(std::move(step));
      for (std::size_t inner = 0; part.inside && inner < part.inside->spans.size(); ++inner) {
        addSteps(part, inner, depth + 1);
      }
    }
  }

  /// Of the four sources of a value, each overrides those before it.
  std::vector<Field> valuesOf(const RecipeStep& step, std::span<const Field> scope, std::span<const Field> own,
                              std::span<const Field> given, Workspace& workspace) const {
    std::vector<Field> values = step.defaults;
    const auto valueOf = [&](const std::string& name) -> Value& {
      const auto found = std::ranges::find(values, name, &Field::name);
      if (found == values.end()) {
        throw std::invalid_argument("type " + quote(step.type) + " has no parameter " + quote(name));
      }
      return found->value;
    };
    for (const Parameter& parameter : step.written) {
      if (std::ranges::count(given, parameter.name, &Field::name) +
              std::ranges::count(own, parameter.name, &Field::name) ==
          0) {
        valueOf(parameter.name) = evaluate(parameter.value, scope, workspace);
      }
    }
    for (const Field& field : own) {
      valueOf(field.name) = field.value;
    }
    for (const Override& one : step.overrides) {
      Value& value = valueOf(one.isField ? Address::require(one.parameter.name).name : one.parameter.name);
      const Value set = evaluate(one.parameter.value, scope, workspace);
      value = one.isField ? withField(value, one.parameter, set) : set;
    }
    for (const Field& field : given) {
      valueOf(field.name) = field.value;
    }
    return values;
  }

  Value evaluate(const Value& written, std::span<const Field> scope, Workspace& workspace) const {
    if (!isExpression(written)) {
      return written;
    }
    using Shared = std::shared_ptr<script::Evaluator>;
    std::any& evaluator = workspace["model.evaluator"];
    if (!evaluator.has_value()) {
      evaluator = std::make_shared<script::Evaluator>(limits_);
    }
    try {
      return std::any_cast<Shared&>(evaluator)->evaluate(std::string_view(written.text()).substr(1), scope);
    } catch (const ScriptError& error) {
      throw std::invalid_argument("for a new member, the expression " + quote(written.text()) +
                                  " fails: " + error.what());
    }
  }

  std::vector<Field> scope_;
  script::Limits limits_;
  Surroundings surroundings_;
  MemberValues memberValues_;
  std::vector<RecipeStep> steps_;
};

} // namespace

MemberParameters recipeFor(const Instance& parent, std::size_t position, const script::Limits& limits,
                           const Surroundings& surroundings) {
  return Recipe(parent, position, limits, surroundings);
}

} // namespace devs::model
