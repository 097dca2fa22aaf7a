#include "model/overrides.h"

#include "model/address.h"

#include <algorithm>

namespace devs::model {

namespace {

/// Returns why it cannot be set, or nothing.
std::string placeOverride(const Parameter& given, const Definition* type, Faults& faults, std::vector<Override>& all) {
  const std::optional<Address> address = Address::parse(given.name);
  if (!address || address->name.empty() || !address->source.empty() || !address->aggregate.empty()) {
    return R"(a component's parameter is written '/path.parameter'. A name with '=' in it goes in quotes: /"a=b".p)";
  }
  const std::string& parameter = address->name;
  const bool looksLikePath = !address->fields.empty() || !isName(parameter);
  if (!address->hasPath && looksLikePath && !type->parameters.contains(parameter)) {
    return "a component's path starts with '/', as in " + quote('/' + given.name);
  }

  std::vector<Override::Step> steps;
  for (const IndexedName& step : address->steps) {
    const Component* found = type->isCoupled() ? type->source->findStep(step) : nullptr;
    if (found == nullptr) {
      return "type " + quote(type->name) + " has no component " + quote(step.format()) +
             (type->isCoupled() ? faults.hint(step.format(), type->source->components, &Component::name) : "");
    }
    steps.push_back({static_cast<std::size_t>(found - type->source->components.data()),
                     found->name == step.format() ? IndexedName{found->name} : step});
    if (found->dynamic && !steps.back().name.selects(std::array{anyIndex})) {
      return "a population's members are set all at once, as in " + quote('/' + found->name + '.' + parameter);
    }
    type = type->parts[steps.back().component];
    if (type == nullptr) {
      return {};
    }
  }
  if (!type->parameters.contains(parameter)) {
    return "type " + quote(type->name) + " has no parameter " + quote(parameter) +
           faults.hint(parameter, type->defaults, &Field::name);
  }
  const std::string name = address->fields.empty() ? parameter : address->formatQuantity();
  all.push_back({given.name, std::move(steps), {name, given.value}, !address->fields.empty()});
  return {};
}

} // namespace

std::vector<Override> readOverrides(std::span<const Parameter> given, const Definition& root, Faults& faults) {
  std::vector<Override> all;
  for (const Parameter& parameter : given) {
    if (const std::string reason = placeOverride(parameter, &root, faults, all); !reason.empty()) {
      faults.error({}, "cannot set " + quote(parameter.name) + ": " + reason);
    }
  }
  return all;
}

Overrides::Overrides(std::span<const Override> all) {
  std::ranges::transform(all, std::back_inserter(all_), [](const Override& one) { return &one; });
}

Overrides Overrides::within(std::size_t component, std::span<const std::uint32_t> indices) const {
  Overrides inner;
  inner.depth_ = depth_ + 1;
  std::ranges::copy_if(all_, std::back_inserter(inner.all_), [&](const Override* one) {
    return depth_ < one->steps.size() && one->steps[depth_].component == component &&
           one->steps[depth_].name.selects(indices);
  });
  return inner;
}

bool Overrides::tellsMembersApart(std::size_t component) const {
  return std::ranges::any_of(all_, [&](const Override* one) {
    return depth_ < one->steps.size() && one->steps[depth_].component == component &&
           !one->steps[depth_].name.indices.empty();
  });
}

std::vector<const Override*> Overrides::own() const {
  std::vector<const Override*> found;
  for (const Override* one : all_) {
    if (one->steps.size() == depth_) {
      one->isUsed = true;
      std::erase_if(found, [&](const Override* earlier) { return earlier->parameter.name == one->parameter.name; });
      found.push_back(one);
    }
  }
  std::ranges::stable_partition(found, std::logical_not(), &Override::isField);
  return found;
}

Value withField(const Value& record, const Parameter& setting, const Value& value) {
  const Address address = Address::require(setting.name);
  std::string field;
  for (const std::string& part : address.fields) {
    field += (field.empty() ? "" : ".") + part;
  }
  if (record.find(field) == nullptr) {
    throw std::invalid_argument(quote(address.name) + " is " + toJson(record) + ", which has no field " + quote(field));
  }
  return record.with(field, value);
}

} // namespace devs::model
