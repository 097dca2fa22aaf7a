#include "powerdevs/scilab.h"

#include <devs/syntax.h>

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace devs::powerdevs {
namespace {

const std::map<std::string, double (*)(double, double)> scalarOperators{
    {"+", [](double a, double b) { return a + b; }},
    {"-", [](double a, double b) { return a - b; }},
    {"*", [](double a, double b) { return a * b; }},
    {"/", [](double a, double b) { return a / b; }},
    {"^", [](double a, double b) { return std::pow(a, b); }}};

const std::map<std::string, double (*)(double)> scalarFunctions{
    {"abs", std::fabs},  {"sqrt", std::sqrt}, {"exp", std::exp},    {"log", std::log},
    {"sin", std::sin},   {"cos", std::cos},   {"tan", std::tan},    {"asin", std::asin},
    {"acos", std::acos}, {"atan", std::atan}, {"floor", std::floor}};

} // namespace

Scilab::Term Scilab::constantTerm(double number) {
  if (std::isnan(number)) {
    throw std::invalid_argument("has no real value");
  }
  const std::string text = number < 0 ? '(' + toText(number) + ')' : toText(number);
  const bool isWhole = number == std::floor(number) && std::abs(number) < 1e9;
  return {text, text, isWhole ? Value(static_cast<std::int64_t>(number)) : Value(number)};
}

Scilab::Term Scilab::listOf(const std::vector<Term>& items) {
  Term list;
  std::vector<Value> constants;
  for (const Term& item : items) {
    list.lua.append(list.lua.empty() ? "" : ", ").append(item.lua);
    constants.push_back(item.constant);
  }
  list.lua = '{' + list.lua + '}';
  list.constant = std::ranges::any_of(constants, &Value::isNone) ? Value() : Value::list(constants);
  return list;
}

Scilab::Term Scilab::call(const std::string& name, const std::vector<Term>& operands) {
  const bool isOperator = scalarOperators.contains(name);
  if (!isOperator && (!scalarFunctions.contains(name) || operands.size() != 1)) {
    throw std::invalid_argument("uses '" + name + "'");
  }
  if (std::ranges::any_of(operands, [](const Term& operand) { return operand.formula.empty(); })) {
    throw std::invalid_argument("computes with a matrix");
  }
  const Term& first = operands.front();
  const Term& last = operands.back();
  if (first.constant.isNumber() && last.constant.isNumber()) {
    return constantTerm(isOperator ? scalarOperators.at(name)(first.constant.number(), last.constant.number())
                                   : scalarFunctions.at(name)(first.constant.number()));
  }
  if (!isOperator) {
    return {"math." + name + '(' + first.lua + ')', name + '(' + first.formula + ')'};
  }
  if (name == "*") {
    // Lua's integers would wrap round.
    return {"(1.0 * " + first.lua + " * " + last.lua + ')', '(' + first.formula + " * " + last.formula + ')'};
  }
  if (name == "-" && first.constant == 0) {
    return {"(-" + last.lua + ')', "(-" + last.formula + ')'};
  }
  return {'(' + first.lua + ' ' + name + ' ' + last.lua + ')',
          '(' + first.formula + ' ' + name + ' ' + last.formula + ')'};
}

Scilab::Term Scilab::translate(const Syntax& syntax) const {
  constexpr std::size_t longest = 100'000;
  static const std::map<std::string, double> constants{{"%pi", std::numbers::pi},
                                                       {"%e", std::numbers::e},
                                                       {"%inf", std::numeric_limits<double>::infinity()},
                                                       {"%eps", std::numeric_limits<double>::epsilon()}};
  const std::string& name = syntax.name;
  if (syntax.kind == Syntax::Kind::Constant && syntax.value.isNumber()) {
    return constantTerm(syntax.value.number());
  }
  if (syntax.kind == Syntax::Kind::Name && constants.contains(name)) {
    return constantTerm(constants.at(name));
  }
  if (syntax.kind == Syntax::Kind::Name && !name.starts_with('%')) {
    return writtenOut_.contains(name) ? writtenOut_.at(name) : Term{name, "p." + name, {}, {name}};
  }
  if (syntax.kind != Syntax::Kind::Call && syntax.kind != Syntax::Kind::List) {
    throw std::invalid_argument("is no number");
  }
  std::vector<Term> operands(syntax.operands.size());
  std::ranges::transform(syntax.operands, operands.begin(),
                         [this](const Syntax& operand) { return translate(operand); });
  Term term = syntax.kind == Syntax::Kind::List ? listOf(operands) : call(name, operands);
  if (term.lua.size() > longest) {
    throw std::invalid_argument("is too long, once its variables are written out");
  }
  for (Term& operand : operands) {
    term.names.merge(operand.names);
  }
  return term;
}

Scilab::Term Scilab::read(const QString& expression) const {
  static const QRegularExpression constant(R"((%\w+))");
  static const QRegularExpression fortranExponent(R"(\b(\d+\.?\d*)[dD]([-+]?\d))");
  static const QRegularExpression elementwise(R"(\.(?=[*/^]))");
  QString plain = expression;
  plain.replace(fortranExponent, R"(\1e\2)").remove(elementwise).replace("**", "^");
  plain.replace(constant, R"(`\1`)");
  return translate(Syntax::parse(plain.toStdString()));
}

Value Scilab::value(const QString& expression) {
  const Term term = read(expression);
  used.insert(term.names.begin(), term.names.end());
  const bool isFinite = !term.constant.isNumber() || std::isfinite(term.constant.number());
  if (!term.constant.isNone() && isFinite) {
    return term.constant;
  }
  return '=' + (term.lua.starts_with('(') ? term.lua.substr(1, term.lua.size() - 2) : term.lua);
}

std::string Scilab::formula(const QString& expression) {
  const Term term = read(expression);
  used.insert(term.names.begin(), term.names.end());
  return term.formula;
}

QStringList Scilab::run(const QString& statements) {
  static const QRegularExpression statement(R"((?:[^,;(\[]|(\((?:[^()]|(?1))*\))|(\[(?:[^][]|(?2))*\])|[(\[].*)+)");
  static const QRegularExpression assignment(R"(^([A-Za-z_]\w*)\s*=([^=].*)$)");
  static const QRegularExpression opening(R"(\b(if|for|while|select|function|try)\b)");
  static const QRegularExpression closing(R"(\b(end|endfunction)\b)");
  static const QRegularExpression changed(R"(([A-Za-z_]\w*)\s*(\(.*\))?\s*=(?!=))");
  QStringList refused;
  qsizetype depth = 0;
  for (const QRegularExpressionMatch& found : statement.globalMatch(statements.section("//", 0, 0))) {
    const QString text = found.captured().trimmed();
    const QRegularExpressionMatch parts = assignment.match(text);
    depth += text.count(opening);
    if (depth > 0 || !tryToAssign(parts.captured(1).toStdString(), parts.captured(2))) {
      refused << text;
      for (const QRegularExpressionMatch& target : changed.globalMatch(text)) {
        forget(target.captured(1).toStdString());
      }
    }
    depth -= text.count(closing);
  }
  refused.removeAll("");
  return refused;
}

bool Scilab::isSet(const std::string& name) const {
  return writtenOut_.contains(name) || std::ranges::count(parameters, name, &model::Parameter::name) > 0;
}

bool Scilab::tryToAssign(const std::string& name, const QString& expression) {
  Term term;
  try {
    term = read(expression);
  } catch (const std::invalid_argument&) {
    return false;
  }
  const auto readsIt = [&](const auto& other) { return other.second.names.contains(name); };
  if (!term.names.contains(name) && std::ranges::none_of(writtenOut_, readsIt)) {
    std::erase_if(parameters, [&](const model::Parameter& parameter) { return parameter.name == name; });
    writtenOut_.erase(name);
  }
  const bool isReserved = name == "math" || name == "inf";
  if (!isSet(name) && !isReserved && term.constant.isNumber() && std::isfinite(term.constant.number())) {
    parameters.push_back({name, term.constant});
  } else {
    writtenOut_[name] = term;
  }
  return true;
}

void Scilab::forget(const std::string& name) {
  if (const std::string unknown = name + "_changed"; isSet(name)) {
    writtenOut_[name] = {unknown, "p." + unknown, {}, {unknown}};
  }
}

} // namespace devs::powerdevs
