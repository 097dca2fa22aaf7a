#include "expression_functions.h"

#include <devs/distribution.h>
#include <devs/network.h>

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace devs {
namespace {

using Step = std::function<Value(const Expression::Scope&)>;
using StepValues = boost::container::small_vector<Value, 3>;

StepValues evaluateAll(const std::vector<Step>& steps, const Expression::Scope& scope) {
  StepValues values;
  for (const Step& step : steps) {
    values.push_back(step(scope));
  }
  return values;
}

/// What a name means in a job that has no such attribute.
Value builtInValue(std::string_view name) {
  if (name == "true" || name == "false") {
    return name == "true";
  }
  if (name == "inf" || name == "infinity") {
    return std::numeric_limits<double>::infinity();
  }
  return name == "pi" ? Value(std::numbers::pi) : Value();
}

bool isFamily(std::string_view name) {
  return std::ranges::count(Distribution::families(), name, &Distribution::Family::name) > 0;
}

bool isPresentTime(const Syntax& node) { return node.kind == Syntax::Kind::Call && node.name == "time"; }

/// Whether it is the same for every job and at every time.
bool isFixed(const Syntax& node) {
  if (node.kind == Syntax::Kind::Call &&
      (isFamily(node.name) || node.operands.empty() || node.name == "hour" || node.name == "weekday")) {
    return false;
  }
  const bool isComposite = node.kind == Syntax::Kind::Call || node.kind == Syntax::Kind::List;
  return node.kind == Syntax::Kind::Constant || (isComposite && std::ranges::all_of(node.operands, isFixed));
}

/// Works in ticks, so that a job that has waited 0.3 - 0.1 has waited 0.2.
double timeSince(double instant, const Expression::Scope& scope) {
  const Ticks ticks = instant >= 0 ? scope.resolution.ticks(instant) : never;
  if (ticks >= tooFar) {
    return scope.resolution.units(scope.now) - instant;
  }
  const double distance = scope.resolution.units(std::abs(scope.now - ticks));
  return ticks <= scope.now ? distance : -distance;
}

Step compileStep(const Syntax& node);

std::vector<Step> compileOperands(const Syntax& node) {
  std::vector<Step> steps(node.operands.size());
  std::ranges::transform(node.operands, steps.begin(), compileStep);
  return steps;
}

Value fixedValue(const Step& step) { return step({Value(), 0, Resolution(), Calendar()}); }

void requireArguments(const Syntax& call, std::size_t fewest, std::size_t most) {
  if (const std::size_t given = call.operands.size(); given < fewest || given > most) {
    const std::size_t wanted = given < fewest ? fewest : most;
    throw std::invalid_argument("calls '" + call.name + "' with " + std::to_string(given) + " arguments, not " +
                                std::to_string(wanted));
  }
}

Step compileName(const Syntax& node) {
  return [name = FieldName(node.name), builtIn = builtInValue(node.name)](const Expression::Scope& scope) {
    const Value* attribute = scope.job.find(name);
    if (attribute == nullptr && builtIn.isNone()) {
      throw std::invalid_argument("it has no attribute '" + name.text() + "'");
    }
    return attribute != nullptr ? *attribute : builtIn;
  };
}

Step compileDraw(const Syntax& call) {
  std::vector<Step> arguments = compileOperands(call);
  if (!std::ranges::all_of(call.operands, isFixed)) {
    const auto family = std::ranges::find(Distribution::families(), call.name, &Distribution::Family::name);
    requireArguments(call, call.name == "empirical" ? 1 : family->arguments.size(), family->arguments.size());
    return [name = call.name, arguments = std::move(arguments)](const Expression::Scope& scope) {
      const StepValues values = evaluateAll(arguments, scope);
      return Distribution::of(name, {values.data(), values.size()}).draw(*scope.random);
    };
  }
  std::vector<Value> values(arguments.size());
  std::ranges::transform(arguments, values.begin(), fixedValue);
  try {
    return
        [law = Distribution::of(call.name, values)](const Expression::Scope& scope) { return law.draw(*scope.random); };
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(std::string("cannot draw from ") + error.what());
  }
}

/// These evaluate only the operands that they need. Null for any other call.
Step compileChoice(const Syntax& call) {
  if (call.name == "has") {
    if (call.operands.size() != 1 || call.operands[0].kind != Syntax::Kind::Name) {
      throw std::invalid_argument("must give 'has' one attribute's name, as in has(size)");
    }
    return [name = FieldName(call.operands[0].name)](const Expression::Scope& scope) {
      return Value(scope.job.find(name) != nullptr);
    };
  }
  if (call.name == "if") {
    requireArguments(call, 3, 3);
    return [steps = compileOperands(call)](const Expression::Scope& scope) {
      return steps[detail::asTruth(steps[0](scope)) ? 1 : 2](scope);
    };
  }
  if (call.name == "and" || call.name == "or") {
    requireArguments(call, 2, 2);
    return [steps = compileOperands(call), decisive = call.name == "or"](const Expression::Scope& scope) {
      return Value(detail::asTruth(steps[0](scope)) == decisive ? decisive : detail::asTruth(steps[1](scope)));
    };
  }
  return nullptr;
}

[[noreturn]] void rejectFunction(const std::string& name) {
  std::string message = "calls the unknown function '" + name + "'; the functions are if has";
  for (const detail::ExpressionFunction& function : detail::expressionFunctions()) {
    if (function.name.size() > 2) {
      message.append(" ").append(function.name);
    }
  }
  for (const Distribution::Family& family : Distribution::families()) {
    message.append(" ").append(family.name);
  }
  throw std::invalid_argument(message);
}

Step compileCall(const Syntax& call) {
  if (isFamily(call.name)) {
    return compileDraw(call);
  }
  if (Step choice = compileChoice(call)) {
    return choice;
  }
  const auto function = std::ranges::find(detail::expressionFunctions(), call.name, &detail::ExpressionFunction::name);
  if (function == detail::expressionFunctions().end()) {
    rejectFunction(call.name);
  }
  requireArguments(call, function->fewestArguments, function->mostArguments);
  std::vector<Step> steps = compileOperands(call);
  if (call.name == "-" && std::ranges::any_of(call.operands, isPresentTime)) {
    const bool isAge = isPresentTime(call.operands[0]);
    return [other = std::move(steps[isAge ? 1 : 0]), isAge](const Expression::Scope& scope) {
      const double age = timeSince(detail::asNumber(other(scope)), scope);
      return Value(isAge ? age : 0 - age);
    };
  }
  return [apply = function->apply, steps = std::move(steps)](const Expression::Scope& scope) {
    const StepValues values = evaluateAll(steps, scope);
    return apply({values.data(), values.size()}, scope);
  };
}

Step compileStep(const Syntax& node) {
  switch (node.kind) {
  case Syntax::Kind::Constant:
    return [value = node.value](const Expression::Scope& /*scope*/) { return value; };
  case Syntax::Kind::Name:
    return compileName(node);
  case Syntax::Kind::Call:
    return compileCall(node);
  case Syntax::Kind::List:
    return [steps = compileOperands(node)](const Expression::Scope& scope) {
      const StepValues values = evaluateAll(steps, scope);
      return Value::list(std::vector(values.begin(), values.end()));
    };
  default:
    return [name = node.name](const Expression::Scope& /*scope*/) -> Value {
      throw std::invalid_argument("'" + name + "' has a value only in a model file");
    };
  }
}

} // namespace

struct Expression::Compiled {
  [[noreturn]] void fail(const Scope& scope, const std::string& cause) const {
    const std::string subject = scope.job.isNone() ? "" : " for the job " + toJson(scope.job);
    throw std::runtime_error("'" + text + "' fails" + subject + ": " + cause);
  }

  std::string text;
  Step step{};
  std::set<std::string, std::less<>> calls{};
};

Expression::Expression(std::string_view text) {
  const Syntax syntax = Syntax::parse(text);
  Compiled compiled{std::string(text), compileStep(syntax)};
  syntax.forEach([&](const Syntax& node) {
    if (node.kind == Syntax::Kind::Call) {
      compiled.calls.insert(node.name);
    }
  });
  compiled_ = std::make_shared<const Compiled>(std::move(compiled));
}

Value Expression::operator()(const Scope& scope) const {
  Value value;
  try {
    value = compiled_->step(scope);
  } catch (const std::invalid_argument& error) {
    compiled_->fail(scope, error.what());
  }
  if (value.isNumber() && std::isnan(value.number())) {
    compiled_->fail(scope, "it has no value");
  }
  return value;
}

Value Expression::operator()(const Value& job, Random& random, const Environment& environment) const {
  return (*this)({job, environment.now(), environment.resolution(), environment.network().calendar(), &random});
}

bool Expression::holds(const Scope& scope) const {
  const Value value = (*this)(scope);
  const std::optional<double> level = levelOf(value);
  if (!level) {
    compiled_->fail(scope, "it gives " + toJson(value) + ", which is neither true nor false");
  }
  return *level != 0;
}

const std::string& Expression::text() const { return compiled_->text; }

bool Expression::draws() const { return std::ranges::any_of(compiled_->calls, isFamily); }

bool Expression::calls(std::string_view function) const { return compiled_->calls.contains(function); }

} // namespace devs
