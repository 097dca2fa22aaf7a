#include "job.h"

#include <algorithm>
#include <cmath>

namespace devs::queueing {

Value asJob(const Value& value, const Environment& environment) {
  if (value.find("created") != nullptr) {
    return value;
  }
  const double now = environment.resolution().units(environment.now());
  // A script's empty table arrives as an empty list.
  if (value.isRecord() || (value.isList() && value.items().empty())) {
    return withFields(value, {{"created", now}});
  }
  return Value::record({{"created", now}, {"value", value}});
}

double timeInSystem(const Value& job, const Environment& environment) {
  const Resolution& resolution = environment.resolution();
  const double created = numberOf(attributeOf(job, "created"), "a job's 'created'");
  const double now = resolution.units(environment.now());
  if (created < 0 || created >= now) {
    return now - created;
  }
  // In ticks, so that 0.3 - 0.1 is 0.2.
  return resolution.units(std::max<Ticks>(0, environment.now() - resolution.ticks(created)));
}

Value withWait(const Value& job, Ticks wait, const Environment& environment) {
  return job.with("wait", environment.resolution().units(wait));
}

Value withFields(const Value& job, std::vector<Field> fields) {
  fields.insert(fields.begin(), job.fields().begin(), job.fields().end());
  return Value::record(std::move(fields));
}

const Value& attributeOf(const Value& job, const std::string& name) {
  const Value* attribute = job.find(name);
  if (attribute == nullptr) {
    throw std::runtime_error("the job " + toJson(job) + " has no attribute '" + name + "'");
  }
  return *attribute;
}

double numberOf(const Value& value, std::string_view what) {
  const std::optional<double> level = levelOf(value);
  if (!level || std::isnan(*level)) {
    throw std::runtime_error(std::string(what) + " must be a number, not " + toJson(value));
  }
  return *level;
}

std::int64_t countOf(const Value& value, std::string_view what) {
  const double number = numberOf(value, what);
  if (number < 0 || number >= 0x1p53 || number != std::floor(number)) {
    throw std::runtime_error(std::string(what) + " must be a whole number from 0, not " + toJson(value));
  }
  return static_cast<std::int64_t>(number);
}

Quantity::Quantity(const Value& setting) {
  const Value* attribute = setting.find("attribute");
  if (setting.find("distribution") != nullptr) {
    distribution_ = Distribution::fromRecord(setting);
  } else if (attribute != nullptr && setting.fields().size() == 1) {
    attribute_ = attribute->text();
  } else {
    constant_ = setting;
  }
}

Value Quantity::operator()(const Value& job, Random& random) const {
  if (distribution_) {
    return distribution_->draw(random);
  }
  return attribute_ ? attributeOf(job, *attribute_) : constant_;
}

Ticks Duration::operator()(const Value& job, Random& random, const Resolution& resolution) const {
  const Value duration = quantity_(job, random);
  if (!duration.isNumber() || std::isnan(duration.number())) {
    throw ParameterError(name_, "must give a number, not " + toJson(duration));
  }
  return resolution.ticks(std::max(0.0, duration.number()));
}

Attributes::Attributes(const Parameters& parameters, const char* name) {
  for (const Field& field : parameters[name].fields()) {
    try {
      quantities_.emplace_back(field.name, Quantity(field.value));
    } catch (const std::invalid_argument& error) {
      throw ParameterError(name, "has a fault in '" + field.name + "': " + error.what());
    }
  }
}

std::vector<Field> Attributes::operator()(const Value& job, Random& random) const {
  std::vector<Field> fields;
  fields.reserve(quantities_.size());
  for (const auto& [name, quantity] : quantities_) {
    fields.push_back({name, quantity(job, random)});
  }
  return fields;
}

} // namespace devs::queueing
