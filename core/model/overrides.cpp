#include "model/overrides.h"

namespace devs::model {

namespace {

/// Returns why it cannot be set, or nothing.
std::string placeOverride(const Parameter& given, Overrides* node, const Definition* type, Faults& faults) {
  std::string_view name = given.name;
  std::string_view path;
  if (name.starts_with('/')) {
    const std::size_t dot = name.find('.');
    if (dot == std::string_view::npos) {
      return "a component's parameter is written '/path.parameter'";
    }
    path = name.substr(1, dot - 1);
    name.remove_prefix(dot + 1);
  } else if (name.find_first_of("./") != std::string_view::npos &&
             !type->parameters.contains(name.substr(0, name.find('.')))) {
    return "a component's path starts with '/', as in " + quote('/' + given.name);
  }

  while (!path.empty()) {
    const std::string_view step = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(step.size() + 1, path.size()));
    const auto found = type->components.find(step);
    if (!found) {
      return "type " + quote(type->name) + " has no component " + quote(step) +
             (type->isCoupled() ? faults.hint(step, type->source->components, &Component::name) : "");
    }
    node = &node->components[*found];
    type = type->parts[*found];
    if (type == nullptr) {
      return {};
    }
  }
  const std::string_view parameter = name.substr(0, name.find('.'));
  if (!type->parameters.contains(parameter)) {
    return "type " + quote(type->name) + " has no parameter " + quote(parameter) +
           faults.hint(parameter, type->defaults, &Field::name);
  }
  std::vector<Parameter>& settings = parameter == name ? node->parameters : node->fields;
  std::erase_if(settings, [&](const Parameter& earlier) { return earlier.name == name; });
  settings.push_back({std::string(name), given.value});
  return {};
}

} // namespace

Overrides Overrides::sort(std::span<const Parameter> given, const Definition& root, Faults& faults) {
  Overrides tree;
  for (const Parameter& parameter : given) {
    if (const std::string reason = placeOverride(parameter, &tree, &root, faults); !reason.empty()) {
      faults.error({}, "cannot set " + quote(parameter.name) + ": " + reason);
    }
  }
  return tree;
}

const Overrides* Overrides::within(std::size_t component) const {
  const auto found = components.find(component);
  return found == components.end() ? nullptr : &found->second;
}

std::string overrideName(std::string_view spelt) { return std::string(spelt.substr(spelt.starts_with("/.") ? 2 : 0)); }

} // namespace devs::model
