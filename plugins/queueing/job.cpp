#include "job.h"

#include <algorithm>
#include <cmath>

namespace devs::queueing {

namespace {

const Stamp waitStamp(field::wait);
const Stamp serviceStamp(field::timeInSystem, field::wait);

[[noreturn, gnu::noinline]] void rejectMissing(const Value& job, FieldName name) {
  throw std::runtime_error("the job " + toJson(job) + " has no attribute '" + name.text() + "'");
}

[[noreturn, gnu::noinline]] void rejectNumber(const Value& value, std::string_view what) {
  throw std::runtime_error(std::string(what) + " must be a number, not " + toJson(value));
}

[[gnu::noinline]] Value newJob(const Value& value, const Environment& environment) {
  static const FieldName valueField("value");
  const double now = environment.resolution().units(environment.now());
  // A script's empty table arrives as an empty list.
  if (value.isRecord() || (value.isList() && value.items().empty())) {
    return value.with({{field::created, now}});
  }
  return noFields.with({{field::created, now}, {valueField, value}});
}

[[gnu::noinline]] double ageOfAny(double created, const Environment& environment) {
  const Resolution& resolution = environment.resolution();
  const double now = resolution.units(environment.now());
  if (created < 0 || created >= now) {
    return now - created;
  }
  // In ticks, so that 0.3 - 0.1 is 0.2.
  return resolution.units(std::max<Ticks>(0, environment.now() - resolution.ticks(created)));
}

} // namespace

Value asJob(Value value, const Environment& environment) {
  if (value.find(field::created) == nullptr) [[unlikely]] {
    return newJob(value, environment);
  }
  return value;
}

double createdOf(const Value& job) {
  const Value& created = attributeOf(job, field::created);
  const bool isPlain = created.kind() == Value::Kind::Real && !std::isnan(created.number());
  return isPlain ? created.number() : numberOf(created, "a job's 'created'");
}

double ageOf(double created, const Environment& environment) {
  const Resolution& resolution = environment.resolution();
  const Ticks birth = resolution.exactTicks(created);
  return birth >= 0 && birth <= environment.now() ? resolution.units(environment.now() - birth)
                                                  : ageOfAny(created, environment);
}

double timeInSystem(const Value& job, const Environment& environment) { return ageOf(createdOf(job), environment); }

Value withWait(const Value& job, Ticks wait, const Environment& environment) {
  return waitStamp.onto(job, {environment.resolution().units(wait)});
}

Value servedJob(Value&& job, Ticks wait, const Environment& environment) {
  const double age = timeInSystem(job, environment);
  return serviceStamp.onto(std::move(job), {age, environment.resolution().units(wait)});
}

const Value& attributeOf(const Value& job, FieldName name) {
  const Value* attribute = job.find(name);
  if (attribute == nullptr) {
    rejectMissing(job, name);
  }
  return *attribute;
}

[[gnu::noinline]] double numberOf(const Value& value, std::string_view what) {
  const std::optional<double> level = levelOf(value);
  if (!level || std::isnan(*level)) {
    rejectNumber(value, what);
  }
  return *level;
}

double numberOf(const Value& value, FieldName attribute) {
  if (value.isNumber() && !std::isnan(value.number())) {
    return value.number();
  }
  return numberOf(value, "the attribute '" + attribute.text() + "'");
}

bool isCount(const Value& value) {
  const std::optional<double> level = levelOf(value);
  return level && *level >= 0 && *level < 0x1p53 && *level == std::floor(*level);
}

std::int64_t countOf(const Value& value, std::string_view what) {
  const double number = numberOf(value, what);
  if (!isCount(value)) {
    throw std::runtime_error(std::string(what) + " must be a whole number from 0, not " + toJson(value));
  }
  return static_cast<std::int64_t>(number);
}

Quantity::Quantity(const Value& setting) {
  const Value* attribute = setting.find("attribute");
  const Value* expression = setting.find("expression");
  if (setting.find("distribution") != nullptr) {
    distribution_ = Distribution::fromRecord(setting);
  } else if (attribute != nullptr && setting.values().size() == 1) {
    attribute_.emplace(attribute->text());
  } else if (expression != nullptr && setting.values().size() == 1) {
    expression_.emplace(expression->text());
  } else {
    constant_ = setting;
  }
}

Value Quantity::operator()(const Value& job, Random& random, const Environment& environment) const {
  if (distribution_) {
    return distribution_->draw(random);
  }
  if (expression_) {
    return (*expression_)(job, random, environment);
  }
  return attribute_ ? attributeOf(job, *attribute_) : constant_;
}

Ticks Duration::draw(Random& random, const Environment& environment) const {
  return environment.duration(std::max(quantity_.distribution()->drawNumber(random), 0.0));
}

[[gnu::noinline, gnu::flatten]] Ticks Duration::evaluate(const Value& job, Random& random,
                                                         const Environment& environment) const {
  const Value duration = quantity_(job, random, environment);
  if (!duration.isNumber() || std::isnan(duration.number())) {
    reject(duration, job);
  }
  // Less than half a tick is only the rounding of a difference.
  if (-duration.number() >= environment.resolution().tick() / 2 && (quantity_.attribute() || quantity_.expression())) {
    reject(duration, job);
  }
  return environment.duration(std::max(0.0, duration.number()));
}

[[gnu::noinline]] void Duration::reject(const Value& duration, const Value& job) const {
  if (!duration.isNumber() || std::isnan(duration.number())) {
    throw ParameterError(name_, "must give a number, not " + toJson(duration));
  }
  if (quantity_.expression()) {
    throw ParameterError(name_, "cannot be negative, but '" + quantity_.expression()->text() + "' gives " +
                                    toJson(duration) + (job.isNone() ? "" : " for the job " + toJson(job)) +
                                    ". If that should count as 0, write max(0, ...)");
  }
  throw ParameterError(name_, "cannot be negative, but the attribute '" + quantity_.attribute()->text() + "' is " +
                                  toJson(duration) + " in the job " + toJson(job));
}

void requireNoJob(const Parameters& parameters, const char* name) {
  if (parameters[name].find("attribute") != nullptr) {
    throw ParameterError(name, "cannot be an attribute, as there is no job to read it from");
  }
}

Attributes::Attributes(const Parameters& parameters, const char* name) {
  for (const Field& field : parameters[name].fields()) {
    try {
      quantities_.emplace_back(FieldName(field.name), Quantity(field.value));
    } catch (const std::invalid_argument& error) {
      throw ParameterError(name, "has a fault in '" + field.name + "': " + error.what());
    }
  }
}

std::vector<Attributes> Attributes::takeDerived() {
  auto open = quantities_;
  const auto readsOpen = [&](const std::pair<FieldName, Quantity>& entry) {
    std::vector<std::string> names;
    if (const auto& attribute = entry.second.attribute()) {
      names.push_back(attribute->text());
    } else if (const auto& expression = entry.second.expression()) {
      Syntax::parse(expression->text()).forEach([&](const Syntax& node) {
        names.insert(names.end(), node.kind == Syntax::Kind::Name ? 1 : 0, node.name);
      });
    }
    return std::ranges::any_of(open, [&](const auto& other) {
      const std::string& name = other.first.text();
      return name != entry.first.text() && name != "id" && name != "created" && std::ranges::count(names, name) > 0;
    });
  };
  std::vector<Attributes> stages;
  while (!open.empty()) {
    Attributes ready;
    decltype(open) waiting;
    for (const auto& entry : open) {
      (readsOpen(entry) ? waiting : ready.quantities_).push_back(entry);
    }
    if (ready.empty()) {
      throw ParameterError("attributes",
                           "has some that each need another of them, such as '" + open.front().first.text() + "'");
    }
    stages.push_back(std::move(ready));
    open = std::move(waiting);
  }
  if (!stages.empty()) {
    *this = stages.front();
    stages.erase(stages.begin());
  }
  return stages;
}

FieldChanges Attributes::operator()(const Value& job, Random& random, const Environment& environment) const {
  FieldChanges fields;
  fields.reserve(quantities_.size());
  for (const auto& [name, quantity] : quantities_) {
    fields.push_back({name, quantity(job, random, environment)});
  }
  return fields;
}

} // namespace devs::queueing
