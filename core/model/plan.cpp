#include "model/plan.h"

#include "model/address.h"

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

Plan::Plan(const Model& model, const Library& library, const BuildOptions& options, Consent consent)
    : limits_(options.scriptLimits), settings_(checkSettings(model.simulation, options.until, faults_)),
      surroundings_{settings_.calendar, model.folder, std::move(consent)},
      definitions_(model, library, options.scriptLimits, faults_), firstOfType_(definitions_.size()),
      latestAtomic_(definitions_.size()) {
  checkKeys(model, faults_);
  if (const Definition* root = definitions_.root()) {
    overrides_ = readOverrides(options.overrides, *root, faults_);
    descend_ = definitions_.canUnfold();
    if (descend_) {
      unfold(*root, Overrides(overrides_));
      atomicCount_ = firstOfType_[root->number]->size.atomics;
    }
    for (const Override& one : overrides_) {
      const auto hasIndices = [](const Override::Step& step) { return !step.name.indices.empty(); };
      if (descend_ && !one.isUsed && std::ranges::any_of(one.steps, hasIndices)) {
        faults_.error({}, "cannot set " + quote(one.address) + ": there is no such member");
      }
    }
  }
  // Types that the root does not reach are checked with their defaults, one level each.
  descend_ = false;
  for (const Definition* type : definitions_.innermostFirst()) {
    if (type->isCoupled() && firstOfType_[type->number] == nullptr) {
      unfold(*type, {});
    }
  }
  byKey_ = {};
}

Report Plan::report() const {
  Report report;
  for (const Instance* instance : firstOfType_) {
    for (std::size_t index = 0; instance != nullptr && index < instance->inside->spans.size(); ++index) {
      const Span& span = instance->inside->spans[index];
      const Id id = instance->shape->definition->source->components[index].id;
      if (const Instance* part = instance->inside->parts[span.first]) {
        report.ports.emplace(id, part->shape->ports);
      }
      if (span.isArray() && span.isKnown) {
        report.shapes.emplace(id, span.shape);
      }
    }
  }
  return report;
}

void Plan::unfold(const Definition& top, const Overrides& overrides) {
  open(top, evaluate(top, {}, {}, overrides.own()), overrides);
  while (!levels_.empty()) {
    const Instance::Inside& inside = *levels_.back().instance->inside;
    if (!inside.spans.empty() && inside.parts.size() < inside.spans.back().first + inside.spans.back().width()) {
      resolveNextPart();
    } else if (inside.spans.size() < levels_.back().type->parts.size()) {
      beginComponent();
    } else {
      close();
    }
  }
}

Instance& Plan::open(const Definition& type, std::vector<Field> given, const Overrides& overrides) {
  const auto ports = static_cast<double>(type.source->inputs.size() + type.source->outputs.size());
  Instance& instance = instances_.emplace_back(
      Instance{.parameters = type.defaults, .size = {0, 1, ports}, .inside = std::make_unique<Instance::Inside>()});
  for (Field& parameter : given) {
    instance.parameters[*type.parameters.find(parameter.name)].value = std::move(parameter.value);
  }
  levels_.push_back({&type, &instance, overrides});
  return instance;
}

void Plan::beginComponent() {
  Level& level = levels_.back();
  Instance::Inside& inside = *level.instance->inside;
  Span& span = inside.spans.emplace_back(Span{.first = static_cast<std::uint32_t>(inside.parts.size())});
  level.indices.clear();
  level.memberValues.clear();
  level.readsIndices = false;
  level.usual = nullptr;
  if (current().isArray()) {
    beginArray(current(), span);
  }
}

void Plan::beginArray(const Component& component, Span& span) {
  Level& level = levels_.back();
  const Place place = Place::of(*level.type->source, component);
  span = {.first = span.first, .shape = {{0}}, .isPopulation = component.dynamic, .isKnown = false};
  std::vector<Value> sizes;
  for (const Value& size : component.sizes()) {
    sizes.push_back(evaluateStructure(size, place, "count").value_or(Value()));
  }
  if (isTooLarge_ || std::ranges::any_of(sizes, &Value::isNone)) {
    return;
  }
  const char* key = "count";
  try {
    const ArrayShape shape =
        shapeOfCount(component.count.isList() ? Value::list(sizes) : sizes.front(), component.dynamic);
    key = "members";
    level.memberValues = readMemberValues(component, shape.sizes.size());
    const Definition* type = level.type->parts[level.instance->inside->spans.size() - 1];
    Size least;
    (type != nullptr && type->isCoupled() ? least.coupled : least.atomics) = static_cast<double>(shape.count());
    if (fitsWith(least, place / "count")) {
      span.shape = shape;
      span.isKnown = true;
    }
  } catch (const std::invalid_argument& error) {
    faults_.error(place / key, quote(component.name) + ": " + error.what());
  }
  for (const Parameter& parameter : component.parameters) {
    for (const std::string_view index : indicesReadBy(parameter.value, span.shape.sizes.size())) {
      level.readsIndices = true;
      if (level.type->parameters.contains(index)) {
        faults_.warning(place / "parameters" / parameter.name,
                        quote(index) + " is the member's index here, which hides the parameter of that name");
      }
    }
  }
  checkMemberNames(component, span);
}

void Plan::checkMemberNames(const Component& array, const Span& span) {
  const Type& type = *levels_.back().type->source;
  for (const Component* other : levels_.back().type->withIndicesInName) {
    const IndexedName name = IndexedName::parse(other->name);
    const bool isMember = span.isPopulation ? name.indices.size() == 1 : span.shape.numberOf(name.indices).has_value();
    if (name.name == array.name && isMember) {
      faults_.error(Place::of(type, *other) / "name",
                    "a member of " + quote(array.name) + " is already named " + quote(other->name));
    }
  }
}

void Plan::resolveNextPart() {
  Level& level = levels_.back();
  Instance::Inside& inside = *level.instance->inside;
  const std::size_t position = inside.spans.size() - 1;
  const Span& span = inside.spans.back();
  const Definition* type = level.type->parts[position];
  const std::size_t part = inside.parts.size();
  const bool fits = !span.isArray() || part == span.first || (!isTooLarge_ && fitsWith({}, {}));
  if (type == nullptr || !fits) {
    inside.parts.resize(span.first + span.width(), level.usual);
    return;
  }
  const bool hasMembers = span.isPopulation || span.shape.count() > 0;
  if (span.isArray()) {
    level.indices = hasMembers && !span.isPopulation
                        ? span.shape.indicesOf(static_cast<std::uint32_t>(part - span.first + 1))
                        : Indices(span.shape.sizes.size(), 1);
  }
  const Overrides overrides = hasMembers ? level.overrides.within(position, level.indices) : Overrides();
  const auto own = span.isPopulation ? level.memberValues.end() : level.memberValues.find(level.indices);
  const bool isUsual = !level.readsIndices && own == level.memberValues.end() && overrides.empty();
  if (isUsual && level.usual != nullptr) {
    const bool areAllUsual = level.memberValues.empty() && !level.overrides.tellsMembersApart(position);
    inside.parts.resize(areAllUsual ? span.first + span.width() : part + 1, level.usual);
    return;
  }
  if (span.isArray()) {
    level.scope = withIndices(level.instance->parameters, level.indices);
    // With no member to have them, expressions of the indices mean nothing.
    level.scope.front().value = hasMembers || !level.readsIndices ? level.scope.front().value : Value();
  }
  const std::vector<const Override*> set = overrides.own();
  if (!set.empty()) {
    inside.overrides[part] = set;
  }
  inside.parts.emplace_back();
  const std::size_t depth = levels_.size() - 1;
  const auto ownValues =
      own != level.memberValues.end() ? std::span<const Field>(own->second) : std::span<const Field>();
  inside.parts[part] = instanceOf(*type, evaluate(*type, current().parameters, ownValues, set), overrides);
  levels_[depth].usual = isUsual ? inside.parts[part] : levels_[depth].usual;
}

const Instance* Plan::instanceOf(const Definition& type, std::vector<Field> given, const Overrides& overrides) {
  if (!type.isCoupled()) {
    return &atomic(type, std::move(given));
  }
  if (!descend_) {
    const Instance* first = firstOfType_[type.number];
    // If there is none, it contains itself.
    return first != nullptr ? first
                            : &instances_.emplace_back(Instance{.shape = &shapeOf(type, declaredPorts(type), false)});
  }
  if (!overrides.empty()) {
    return &open(type, std::move(given), overrides);
  }
  const Instance*& known = byKey_[keyOf(type, given)];
  if (known == nullptr) {
    known = &open(type, std::move(given), {});
  }
  return known;
}

bool Plan::fitsWith(const Size& more, const Place& place) {
  Level& level = levels_.back();
  const Instance::Inside& inside = *level.instance->inside;
  for (; level.counted < inside.parts.size(); ++level.counted) {
    const Span& span = inside.spans[componentAt(inside.spans, level.counted)];
    if (const Instance* part = inside.parts[level.counted]) {
      const bool standsForAll = span.isPopulation || span.shape.count() == 0;
      level.instance->size.add(part->size, standsForAll ? static_cast<double>(span.shape.count()) : 1);
    }
  }
  Size size = level.instance->size;
  size.add(more);
  const std::string excess = size.excess();
  if (!excess.empty() && !isTooLarge_ && (descend_ || level.type->hasArrays)) {
    faults_.error(place.key.empty() ? Place::of(*level.type->source) : place,
                  "the model unfolds to at least " + excess);
    isTooLarge_ = true;
    descend_ = false;
  }
  return excess.empty();
}

void Plan::close() {
  const Definition& type = *levels_.back().type;
  Instance& instance = *levels_.back().instance;
  std::vector<const Shape*> parts;
  parts.reserve(instance.inside->parts.size());
  for (const Instance* part : instance.inside->parts) {
    parts.push_back(part != nullptr ? part->shape : nullptr);
  }
  const auto rowsOf = [&](const Coupling& coupling) {
    const bool hasEdges = coupling.pattern == Pattern::Edges;
    const Value& written = hasEdges ? coupling.edges : coupling.offsets;
    return written.isNone()
               ? written
               : evaluateStructure(written, Place::of(*type.source, coupling), hasEdges ? "edges" : "offsets");
  };
  const Contents contents{parts, instance.inside->spans, rowsOf};
  Shape* shape = nullptr;
  bool isNew = true;
  if (type.hasArrays) {
    shape = &shapesWithArrays_.emplace_back(type, declaredPorts(type));
  } else {
    const auto entry = shapeByParts_.try_emplace({&type, parts}, type, declaredPorts(type));
    shape = &entry.first->second;
    isNew = entry.second;
  }
  if (isNew) {
    resolveCouplings(*shape, contents, faults_);
  }
  instance.size.couplings += shape->couplingCount;
  if ((fitsWith({}, {}) || !type.hasArrays) && isNew) {
    checkLoops(*shape, contents, faults_);
  }
  instance.shape = shape;
  if (firstOfType_[type.number] == nullptr) {
    firstOfType_[type.number] = &instance;
  }
  levels_.pop_back();
}

/// Empty for a fault, or for an expression that may depend on one.
std::optional<Value> Plan::evaluateStructure(const Value& written, const Place& place, const char* key) {
  Instance& instance = *levels_.back().instance;
  if (isExpression(written) && std::ranges::any_of(instance.parameters, isUnknown)) {
    return std::nullopt;
  }
  try {
    Value value = definitions_.evaluate(written, instance.parameters);
    if (isExpression(written)) {
      instance.inside->structure.emplace_back(written, value);
    }
    return value;
  } catch (const std::exception& error) {
    faults_.error(place / key, quote(key) + ' ' + error.what());
    return std::nullopt;
  }
}

std::span<const Field> Plan::scope() const {
  if (levels_.empty()) {
    return {};
  }
  return levels_.back().indices.empty() ? levels_.back().instance->parameters : levels_.back().scope;
}

std::vector<Field> Plan::evaluate(const Definition& type, std::span<const Parameter> written,
                                  std::span<const Field> own, std::span<const Override* const> overrides) {
  const auto isFree = [&](const std::string& name) {
    return type.parameters.contains(name) &&
           std::ranges::none_of(overrides, [&](const Override* one) { return one->parameter.name == name; });
  };
  std::vector<Field> given;
  given.reserve(written.size() + own.size() + overrides.size());
  for (const Parameter& parameter : written) {
    if (isFree(parameter.name) && std::ranges::count(own, parameter.name, &Field::name) == 0) {
      given.push_back({parameter.name, evaluate(parameter, false)});
    }
  }
  for (const Field& field : own) {
    if (isFree(field.name)) {
      given.push_back(field);
    }
  }
  for (const Override* one : overrides) {
    if (one->isField) {
      setField(type, one->parameter, given);
    } else {
      given.push_back({one->parameter.name, evaluate(one->parameter, true)});
    }
  }
  if (type.source == nullptr) {
    bind(type, given, overrides);
  }
  return given;
}

void Plan::bind(const Definition& type, std::vector<Field>& given, std::span<const Override* const> overrides) {
  const std::vector<Field>& enclosing = levels_.back().instance->parameters;
  const auto known =
      std::ranges::any_of(enclosing, isUnknown) ? std::nullopt : std::optional<std::span<const Field>>(enclosing);
  for (Field& parameter : given) {
    try {
      if (!isUnknown(parameter)) {
        const ParameterSpec& spec = type.atomic->info().parameters[*type.parameters.find(parameter.name)];
        parameter.value = bindParameter(spec, parameter.value, surroundings_, known);
      }
    } catch (const ParameterError& error) {
      const auto setsIt = [&](const Override* one) {
        return (one->isField ? Address::require(one->parameter.name).name : one->parameter.name) == parameter.name;
      };
      const auto setting = std::ranges::find_if(overrides, setsIt);
      const bool isOverride = setting != overrides.end();
      rejectValue(isOverride ? (*setting)->parameter.name : parameter.name, error.what(), isOverride);
      parameter.value = {};
    }
  }
}

void Plan::setField(const Definition& type, const Parameter& setting, std::vector<Field>& given) {
  const std::string name = Address::require(setting.name).name;
  const std::size_t position = *type.parameters.find(name);
  const auto found = std::ranges::find(given, name, &Field::name);
  Value& record = (found != given.end() ? *found : given.emplace_back(type.defaults[position])).value;
  if (record.isNone() || std::ranges::any_of(scope(), isUnknown)) {
    return;
  }
  try {
    record = withField(record, setting, definitions_.evaluate(setting.value, scope()));
  } catch (const std::exception& error) {
    rejectValue(setting.name, error.what(), true);
    record = {};
  }
}

/// Gives no value for a fault, or for an expression that may depend on one.
Value Plan::evaluate(const Parameter& parameter, bool isOverride) {
  if (failed_.contains(&parameter) || (isExpression(parameter.value) && std::ranges::any_of(scope(), isUnknown))) {
    return {};
  }
  try {
    return definitions_.evaluate(parameter.value, scope());
  } catch (const std::exception& error) {
    rejectValue(parameter.name, "parameter " + quote(parameter.name) + ' ' + error.what(), isOverride);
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
  // The members of an array often share a few values, in no order.
  constexpr std::size_t mostShared = 4096;
  const bool isMember = !levels_.back().indices.empty();
  if (const auto known = isMember ? byKey_.find(key) : byKey_.end(); known != byKey_.end()) {
    return *known->second;
  }
  const Shape* shape = nullptr;
  if (type.source == nullptr) {
    shape = &nativeShape(type, given);
  } else {
    shape = latest != nullptr ? latest->shape : &shapeOf(type, declaredPorts(type), false);
  }
  latestKey = std::move(key);
  latest = &instances_.emplace_back(Instance{shape, std::move(given)});
  if (isMember && byKey_.size() < mostShared && !shape->guessed) {
    byKey_.emplace(latestKey, latest);
  }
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
    const auto* rejection = dynamic_cast<const ParameterError*>(&error);
    if (!guessed) {
      rejectValue(rejection != nullptr ? rejection->parameter() : "", error.what(), false);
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
  return levels_.back().type->source->components[levels_.back().instance->inside->spans.size() - 1];
}

void Plan::rejectValue(const std::string& parameter, const std::string& message, bool isOverride) {
  if (levels_.empty()) {
    faults_.error({}, "cannot set " + quote(parameter) + ": " + message);
    return;
  }
  if (!rejected_.emplace(&current(), isOverride ? '=' + parameter : parameter).second) {
    return;
  }
  std::string path;
  for (const Level& level : levels_) {
    const std::string& name = level.type->source->components[level.instance->inside->spans.size() - 1].name;
    path += '/' + IndexedName{name, level.indices}.format();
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
