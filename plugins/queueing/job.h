#pragma once

#include <devs/context.h>
#include <devs/distribution.h>

#include <optional>

namespace devs::queueing {

/// `value` as a record with `created`, which is now if it had none. Any other value becomes its field `value`.
Value asJob(const Value& value, const Environment& environment);
/// The time since a job's `created`.
double timeInSystem(const Value& job, const Environment& environment);
Value withWait(const Value& job, Ticks wait, const Environment& environment);
/// Fails the run if the job has no such attribute.
const Value& attributeOf(const Value& job, const std::string& name);
/// Fails the run, naming `what`, unless `value` is a number or can stand for one.
double numberOf(const Value& value, std::string_view what);
/// The same for a whole number that is not negative.
std::int64_t countOf(const Value& value, std::string_view what);

/// A constant, a job's attribute or a draw.
class Quantity {
public:
  /// Throws std::invalid_argument.
  explicit Quantity(const Value& setting);
  Value operator()(const Value& job, Random& random) const;

private:
  Value constant_;
  std::optional<std::string> attribute_;
  std::optional<Distribution> distribution_;
};

/// A parameter of the kind Duration. A negative draw or attribute counts as 0.
class Duration {
public:
  Duration(const Parameters& parameters, const char* name) : name_(name), quantity_(parameters[name]) {}
  Ticks operator()(const Value& job, Random& random, const Resolution& resolution) const;
  Ticks operator()(const Value& job, Context& context) const {
    return (*this)(job, context.random(), context.resolution());
  }

private:
  const char* name_;
  Quantity quantity_;
};

/// A record parameter whose fields are quantities.
class Attributes {
public:
  /// Throws ParameterError.
  Attributes(const Parameters& parameters, const char* name);
  /// Evaluates each for `job` as it is now, in order of name.
  std::vector<Field> operator()(const Value& job, Random& random) const;

private:
  std::vector<std::pair<std::string, Quantity>> quantities_;
};

/// `job` with these fields added or replaced.
Value withFields(const Value& job, std::vector<Field> fields);

/// The jobs in a container, for `contents`.
template <class Container, class JobOf> Value listOfJobs(const Container& container, JobOf jobOf) {
  std::vector<Value> jobs;
  jobs.reserve(container.size());
  for (const auto& entry : container) {
    jobs.push_back(jobOf(entry));
  }
  return Value::list(std::move(jobs));
}

} // namespace devs::queueing
