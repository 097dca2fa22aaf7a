#include "editing/names.h"

#include <algorithm>

namespace devs {

FreshNames FreshNames::forComponents(const model::Type& owner) {
  FreshNames names;
  for (const model::Component& component : owner.components) {
    names.reserve(component.name);
    if (component.stream) {
      names.reserve(*component.stream);
    }
  }
  return names;
}

FreshNames FreshNames::forTypes(const model::Model& model) {
  FreshNames names;
  names.reserve(model.root);
  for (const model::Type& type : model.types) {
    names.reserve(type.name);
  }
  return names;
}

FreshNames FreshNames::forPorts(const model::Type& type) {
  FreshNames names;
  names.taken_.insert(type.inputs.begin(), type.inputs.end());
  names.taken_.insert(type.outputs.begin(), type.outputs.end());
  for (const model::Parameter& parameter : type.parameters) {
    names.reserve(parameter.name);
  }
  return names;
}

std::string FreshNames::take(std::string wanted) {
  std::ranges::replace_if(wanted, [](char letter) { return letter == '.' || letter == '/'; }, '_');
  if (wanted.empty()) {
    wanted = "unnamed";
  }
  if (taken_.insert(wanted).second) {
    return wanted;
  }
  constexpr std::size_t mostDigits = 9;
  const std::size_t digits = std::min(wanted.size() - (wanted.find_last_not_of("0123456789") + 1), mostDigits);
  const std::string stem = wanted.substr(0, wanted.size() - digits);
  unsigned long& number = nextNumber_[stem];
  number = std::max(number, digits == 0 ? 2 : std::stoul(wanted.substr(stem.size())) + 1);
  while (!taken_.insert(stem + std::to_string(number)).second) {
    ++number;
  }
  return stem + std::to_string(number);
}

std::string_view bareTypeName(std::string_view type) { return type.substr(type.find_last_of("./") + 1); }

std::string freshComponentName(const model::Type& owner, std::string_view type) {
  std::string name;
  bool afterLower = false;
  for (const char letter : bareTypeName(type)) {
    const bool isUpper = letter >= 'A' && letter <= 'Z';
    name += isUpper && afterLower ? "_" : "";
    name += isUpper ? static_cast<char>(letter - 'A' + 'a') : letter;
    afterLower = letter >= 'a' && letter <= 'z';
  }
  return FreshNames::forComponents(owner).take(name);
}

} // namespace devs
