#include "model/plan.h"

#include <algorithm>

namespace devs::model {

namespace {

void appendBytes(std::string& key, auto number) { key.append(reinterpret_cast<const char*>(&number), sizeof number); }

void appendKey(std::string& key, std::span<const Field> fields);

/// Unlike Value's own comparison, a key tells 1 from 1.0, as a script can.
void appendKey(std::string& key, const Value& value) {
  appendBytes(key, value.kind());
  switch (value.kind()) {
  case Value::Kind::None:
    break;
  case Value::Kind::Boolean:
    appendBytes(key, value.boolean());
    break;
  case Value::Kind::Integer:
    appendBytes(key, value.integer());
    break;
  case Value::Kind::Real:
    appendBytes(key, value.number());
    break;
  case Value::Kind::Text:
    appendBytes(key, value.text().size());
    key += value.text();
    break;
  case Value::Kind::List:
    appendBytes(key, value.items().size());
    for (const Value& item : value.items()) {
      appendKey(key, item);
    }
    break;
  case Value::Kind::Record:
    appendKey(key, value.fields());
    break;
  }
}

void appendKey(std::string& key, std::span<const Field> fields) {
  appendBytes(key, static_cast<std::uint32_t>(fields.size()));
  for (const Field& field : fields) {
    appendBytes(key, static_cast<std::uint32_t>(field.name.size()));
    appendBytes(key, field.integerKey);
    key += field.name;
    appendKey(key, field.value);
  }
}

std::string keyOf(const Definition& type, std::span<const Field> given) {
  std::string key;
  appendBytes(key, type.number);
  appendKey(key, given);
  return key;
}

bool isUnknown(const Field& parameter) { return parameter.value.isNone(); }

Ports declaredPorts(const Definition& type) { return {type.source->inputs, type.source->outputs}; }

} // namespace

Plan::Plan(const Model& model, const Library& library, const BuildOptions& options)
    : settings_(checkSettings(model.simulation, options.until, faults_)),
      definitions_(model, library, options.scriptLimits, faults_), firstOfType_(definitions_.size()),
      latestAtomic_(definitions_.size()) {
  checkKeys(model, faults_);
  if (const Definition* root = definitions_.root()) {
    const Overrides overrides = Overrides::sort(options.overrides, *root, faults_);
    descend_ = definitions_.canUnfold();
    if (descend_) {
      unfold(*root, &overrides);
    }
  }
  // Types that the root does not reach are checked with their defaults, one level each.
  descend_ = false;
  for (const Definition* type : definitions_.innermostFirst()) {
    if (type->isCoupled() && firstOfType_[type->number] == nullptr) {
      unfold(*type, nullptr);
    }
  }
  coupledByKey_ = {};
}

std::unordered_map<Id, std::shared_ptr<const Ports>> Plan::ports() const {
  std::unordered_map<Id, std::shared_ptr<const Ports>> result;
  for (const Instance* instance : firstOfType_) {
    for (std::size_t index = 0; instance != nullptr && index < instance->parts.size(); ++index) {
      if (const Instance* part = instance->parts[index]) {
        result.emplace(instance->shape->definition->source->components[index].id, part->shape->ports);
      }
    }
  }
  return result;
}

void Plan::unfold(const Definition& top, const Overrides* overrides) {
  open(top, evaluate(top, {}, overrides), overrides);
  while (!levels_.empty()) {
    if (levels_.back().instance->parts.size() < levels_.back().type->parts.size()) {
      resolveNextComponent();
    } else {
      close();
    }
  }
}

Instance& Plan::open(const Definition& type, std::vector<Field> given, const Overrides* overrides) {
  std::vector<Field> scope = type.defaults;
  for (Field& parameter : given) {
    scope[*type.parameters.find(parameter.name)].value = std::move(parameter.value);
  }
  Instance& instance = instances_.emplace_back();
  instance.parts.reserve(type.parts.size());
  levels_.push_back({&type, &instance, std::move(scope), overrides});
  return instance;
}

void Plan::resolveNextComponent() {
  const Level& level = levels_.back();
  const std::size_t position = level.instance->parts.size();
  const Instance*& part = level.instance->parts.emplace_back();
  const Definition* type = level.type->parts[position];
  if (type == nullptr) {
    return;
  }
  const Overrides* overrides = level.overrides != nullptr ? level.overrides->within(position) : nullptr;
  std::vector<Field> given = evaluate(*type, current().parameters, overrides);
  if (!type->isCoupled()) {
    part = &atomic(*type, std::move(given));
  } else if (!descend_) {
    part = firstOfType_[type->number];
    if (part == nullptr) { // It contains itself.
      part = &instances_.emplace_back(Instance{.shape = &shapeOf(*type, declaredPorts(*type), false)});
    }
  } else if (overrides != nullptr) {
    part = &open(*type, std::move(given), overrides);
  } else {
    const Instance*& known = coupledByKey_[keyOf(*type, given)];
    part = known = known != nullptr ? known : &open(*type, std::move(given), nullptr);
  }
}

void Plan::close() {
  const Definition& type = *levels_.back().type;
  Instance& instance = *levels_.back().instance;
  levels_.pop_back();

  std::vector<const Shape*> parts;
  parts.reserve(instance.parts.size());
  for (const Instance* part : instance.parts) {
    parts.push_back(part != nullptr ? part->shape : nullptr);
  }
  const auto [entry, isNew] = shapeByParts_.try_emplace({&type, parts}, type, declaredPorts(type));
  if (isNew) {
    resolveCouplings(entry->second, parts, faults_);
    checkLoops(entry->second, parts, faults_);
  }
  instance.shape = &entry->second;
  if (firstOfType_[type.number] == nullptr) {
    firstOfType_[type.number] = &instance;
  }
}

std::vector<Field> Plan::evaluate(const Definition& type, std::span<const Parameter> written,
                                  const Overrides* overrides) {
  const auto set = overrides != nullptr ? overrides->parameters : std::span<const Parameter>();
  std::vector<Field> given;
  given.reserve(written.size() + set.size());
  for (const Parameter& parameter : written) {
    if (type.parameters.contains(parameter.name) && std::ranges::count(set, parameter.name, &Parameter::name) == 0) {
      given.push_back({parameter.name, evaluate(type, parameter, false)});
    }
  }
  for (const Parameter& parameter : set) {
    given.push_back({parameter.name, evaluate(type, parameter, true)});
  }
  for (const Parameter& setting : overrides != nullptr ? overrides->fields : std::span<const Parameter>()) {
    setField(type, setting, given);
  }
  return given;
}

void Plan::setField(const Definition& type, const Parameter& setting, std::vector<Field>& given) {
  const std::string name = setting.name.substr(0, setting.name.find('.'));
  const std::string field = setting.name.substr(name.size() + 1);
  const std::size_t position = *type.parameters.find(name);
  const auto found = std::ranges::find(given, name, &Field::name);
  Value& record = (found != given.end() ? *found : given.emplace_back(type.defaults[position])).value;
  const auto scope = levels_.empty() ? std::span<const Field>() : levels_.back().scope;
  if (record.isNone() || std::ranges::any_of(scope, isUnknown)) {
    return;
  }
  try {
    if (record.find(field) == nullptr) {
      throw std::invalid_argument(quote(name) + " is " + toJson(record) + ", which has no field " + quote(field));
    }
    record = record.with(field, definitions_.evaluate(setting.value, scope));
    if (type.source == nullptr) {
      checkParameter(type.atomic->info().parameters[position], record);
    }
  } catch (const std::exception& error) {
    refuseValue(setting.name, error.what(), true);
    record = {};
  }
}

/// Gives no value for a fault, or for an expression that may depend on one.
Value Plan::evaluate(const Definition& type, const Parameter& parameter, bool isOverride) {
  const auto scope = levels_.empty() ? std::span<const Field>() : levels_.back().scope;
  if (failed_.contains(&parameter) || (isExpression(parameter.value) && std::ranges::any_of(scope, isUnknown))) {
    return {};
  }
  try {
    Value value = definitions_.evaluate(parameter.value, scope);
    if (type.source == nullptr) {
      checkParameter(type.atomic->info().parameters[*type.parameters.find(parameter.name)], value);
    }
    return value;
  } catch (const ParameterError& error) {
    refuseValue(parameter.name, error.what(), isOverride);
  } catch (const std::exception& error) {
    refuseValue(parameter.name, "parameter " + quote(parameter.name) + ' ' + error.what(), isOverride);
  }
  failed_.insert(&parameter);
  return {};
}

const Instance& Plan::atomic(const Definition& type, std::vector<Field> given) {
  std::string key = keyOf(type, given);
  auto& [latestKey, latest] = latestAtomic_[type.number];
  // Values that were refused are looked at again, so that each component that has them is reported.
  if (latest != nullptr && key == latestKey && !latest->shape->guessed) {
    return *latest;
  }
  const Shape& shape = type.source == nullptr ? nativeShape(type, given)
                       : latest != nullptr    ? *latest->shape
                                              : shapeOf(type, declaredPorts(type), false);
  latestKey = std::move(key);
  latest = &instances_.emplace_back(Instance{&shape, std::move(given)});
  return *latest;
}

const Shape& Plan::nativeShape(const Definition& type, std::span<const Field> given) {
  const auto portsWith = [&](std::span<const Field> fields) {
    std::vector<Value> values;
    values.reserve(type.defaults.size());
    for (const Field& parameter : type.defaults) {
      values.push_back(parameter.value);
    }
    for (const Field& parameter : fields) {
      if (!isUnknown(parameter)) {
        values[*type.parameters.find(parameter.name)] = parameter.value;
      }
    }
    return type.atomic->ports(Parameters(type.atomic->info().parameters, values));
  };

  const bool guessed = std::ranges::any_of(given, isUnknown);
  try {
    return shapeOf(type, portsWith(given), guessed);
  } catch (const std::exception& error) {
    const auto* refusal = dynamic_cast<const ParameterError*>(&error);
    if (!guessed) {
      refuseValue(refusal != nullptr ? refusal->parameter() : "", error.what(), false);
    }
  }
  try {
    return shapeOf(type, portsWith({}), true);
  } catch (const std::exception&) {
    return shapeOf(type, {}, true);
  }
}

const Shape& Plan::shapeOf(const Definition& type, Ports ports, bool guessed) {
  std::tuple key(&type, std::move(ports), guessed);
  auto entry = shapeByPorts_.find(key);
  if (entry == shapeByPorts_.end()) {
    entry = shapeByPorts_.try_emplace(key, type, std::get<Ports>(key)).first;
    entry->second.guessed = guessed;
  }
  return entry->second;
}

const Component& Plan::current() const {
  return levels_.back().type->source->components[levels_.back().instance->parts.size() - 1];
}

void Plan::refuseValue(const std::string& parameter, const std::string& message, bool isOverride) {
  if (levels_.empty()) {
    faults_.error({}, "cannot set " + quote(parameter) + ": " + message);
    return;
  }
  if (!refused_.emplace(&current(), isOverride ? '=' + parameter : parameter).second) {
    return;
  }
  std::string path;
  for (const Level& level : levels_) {
    path += '/' + level.type->source->components[level.instance->parts.size() - 1].name;
  }
  if (isOverride) {
    faults_.error({}, "cannot set " + quote(path + '.' + parameter) + ": " + message);
    return;
  }
  const Place place = Place::of(*levels_.back().type->source, current()) / "parameters";
  faults_.error(parameter.empty() ? place : place / parameter,
                (descend_ ? path : quote(current().name)) + ": " + message);
}

} // namespace devs::model
