#include "model/model.h"

#include "model/address.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace devs::model {

Id newId() {
  static std::atomic<Id> last = 0;
  return ++last;
}

bool isExpression(const Value& value) { return value.isText() && value.text().starts_with('='); }

bool isName(std::string_view text) { return !text.empty() && text.find_first_of("/.") == std::string_view::npos; }

std::string formatEnd(const End& end) {
  return end.component.empty() ? end.port : IndexedName{end.component, end.member}.format() + '.' + end.port;
}

Type::Kind Type::kind() const {
  if (script) {
    return module ? Kind::Module : Kind::Script;
  }
  return diagram ? Kind::Diagram : Kind::Coupled;
}

std::vector<std::string> Type::portNames(Side side) const {
  if (side != Side::Parameter) {
    return side == Side::Input ? inputs : outputs;
  }
  std::vector<std::string> names(parameters.size());
  std::ranges::transform(parameters, names.begin(), &Parameter::name);
  return names;
}

const Component* Type::findComponent(std::string_view componentName) const {
  const auto found = std::ranges::find(components, componentName, &Component::name);
  return found == components.end() ? nullptr : &*found;
}

const Component* Type::findStep(const IndexedName& step) const {
  if (const Component* plain = findComponent(step.format())) {
    return plain;
  }
  const Component* array = findComponent(step.name);
  return array != nullptr && array->isArray() ? array : nullptr;
}

End Type::parseEnd(std::string_view text) const {
  const std::size_t dot = text.rfind('.');
  if (dot == std::string_view::npos) {
    return {"", std::string(text)};
  }
  const IndexedName step = IndexedName::parse(text.substr(0, dot));
  const Component* component = findStep(step);
  const bool isMember = component != nullptr && component->name != step.format();
  return {isMember ? step.name : step.format(), std::string(text.substr(dot + 1)), isMember ? step.indices : Indices()};
}

bool Type::isWholeArray(const End& end) const {
  const Component* component = end.component.empty() ? nullptr : findComponent(end.component);
  return component != nullptr && component->isArray() && end.member.empty();
}

Calendar Simulation::calendar() const {
  if (std::ranges::count(Calendar::units(), unit) == 0) {
    return {};
  }
  try {
    return {unit, start};
  } catch (const std::invalid_argument&) {
    return {unit, {}};
  }
}

const Type* Model::findType(std::string_view name) const {
  const auto found = std::ranges::find(types, name, &Type::name);
  return found == types.end() ? nullptr : &*found;
}

Type* Model::findType(std::string_view name) { return const_cast<Type*>(std::as_const(*this).findType(name)); }

std::string Axis::problem() const {
  if (minimum && maximum && *minimum >= *maximum) {
    return "the maximum must be above the minimum";
  }
  return logarithmic && (minimum.value_or(1) <= 0 || maximum.value_or(1) <= 0)
             ? "the limits of a log scale must be above 0"
             : "";
}

const Parameter* parameterOf(const Model& model, const Slider& slider) {
  const Type* root = model.findType(model.root);
  const std::optional<Address> address = Address::parse(slider.parameter);
  if (root == nullptr || !address || !address->steps.empty() || !address->fields.empty()) {
    return nullptr;
  }
  const auto found = std::ranges::find(root->parameters, address->name, &Parameter::name);
  return found == root->parameters.end() ? nullptr : &*found;
}

} // namespace devs::model
