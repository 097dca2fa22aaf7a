#pragma once

#include <devs/context.h>
#include <devs/distribution.h>
#include <devs/expression.h>
#include <devs/memory.h>
#include <devs/pool.h>
#include <devs/stamp.h>

#include <optional>

namespace devs::queueing {

/// The fields that blocks give a job.
namespace field {
inline const FieldName created("created");
inline const FieldName holding("holding");
inline const FieldName id("id");
inline const FieldName timeInSystem("time_in_system");
inline const FieldName wait("wait");
} // namespace field

/// What a new record is made from, by `with`.
inline const Value noFields = Value::record({});

/// `value` as a record with `created`, which is now if it had none. Any other value becomes its field `value`.
Value asJob(Value value, const Environment& environment);
/// Fails the run unless that is a number.
double createdOf(const Value& job);
/// The time since `created`.
double ageOf(double created, const Environment& environment);
double timeInSystem(const Value& job, const Environment& environment);
/// A served job as it leaves its Station now.
Value servedJob(Value&& job, Ticks wait, const Environment& environment);
Value withWait(const Value& job, Ticks wait, const Environment& environment);
/// Fails the run if the job has no such attribute.
const Value& attributeOf(const Value& job, FieldName name);
/// Fails the run, naming `what`, unless `value` is a number or can stand for one.
double numberOf(const Value& value, std::string_view what);
/// The same for the value of an attribute.
double numberOf(const Value& value, FieldName attribute);
/// The same for a whole number that is not negative.
std::int64_t countOf(const Value& value, std::string_view what);
bool isCount(const Value& value);

/// A constant, a job's attribute, a draw or an expression.
class Quantity {
public:
  /// Throws std::invalid_argument.
  explicit Quantity(const Value& setting);
  Value operator()(const Value& job, Random& random, const Environment& environment) const;
  /// No value unless it is a constant.
  [[nodiscard]] const Value& constant() const { return constant_; }
  [[nodiscard]] const std::optional<FieldName>& attribute() const { return attribute_; }
  [[nodiscard]] const std::optional<Distribution>& distribution() const { return distribution_; }
  [[nodiscard]] const std::optional<Expression>& expression() const { return expression_; }

private:
  Value constant_;
  std::optional<FieldName> attribute_;
  std::optional<Distribution> distribution_;
  std::optional<Expression> expression_;
};

/// A parameter of the kind Duration. The rare negative draw of a distribution that was accepted counts as 0.
class Duration {
public:
  Duration(const Parameters& parameters, const char* name)
      : name_(name), quantity_(parameters[name]),
        isEndless_(quantity_.constant() == std::numeric_limits<double>::infinity()),
        drawsReals_(quantity_.distribution() && quantity_.distribution()->drawsReals()) {}
  /// One that never ends.
  explicit Duration(const char* name)
      : name_(name), quantity_(std::numeric_limits<double>::infinity()), isEndless_(true) {}
  Ticks operator()(const Value& job, Random& random, const Environment& environment) const {
    if (drawsReals_) [[likely]] {
      return draw(random, environment);
    }
    return isEndless_ ? never : evaluate(job, random, environment);
  }
  Ticks operator()(const Value& job, Context& context) const { return (*this)(job, context.random(), context); }

private:
  Ticks draw(Random& random, const Environment& environment) const;
  Ticks evaluate(const Value& job, Random& random, const Environment& environment) const;
  [[noreturn]] void reject(const Value& duration, const Value& job) const;

  const char* name_;
  Quantity quantity_;
  bool isEndless_;
  bool drawsReals_ = false;
};

/// Throws ParameterError if a Duration reads an attribute.
void requireNoJob(const Parameters& parameters, const char* name);

using FieldChanges = std::vector<FieldChange, PooledAllocator<FieldChange>>;

/// A record parameter whose fields are quantities.
class Attributes {
public:
  /// Throws ParameterError.
  Attributes(const Parameters& parameters, const char* name);
  /// Evaluates each for `job` as it is now, in order of name.
  FieldChanges operator()(const Value& job, Random& random, const Environment& environment) const;
  [[nodiscard]] bool empty() const { return quantities_.empty(); }
  /// For new jobs: takes out those that read others, and returns them in an order in which each can be added in turn.
  std::vector<Attributes> takeDerived();

private:
  Attributes() = default;

  std::vector<std::pair<FieldName, Quantity>> quantities_;
};

/// The jobs in a container, for `contents`.
template <class Container, class JobOf> Value listOfJobs(const Container& container, JobOf jobOf) {
  std::vector<Value> jobs;
  jobs.reserve(container.size());
  for (const auto& entry : container) {
    jobs.push_back(jobOf(entry));
  }
  return Value::list(std::move(jobs));
}

/// What a container of jobs takes, to judge by one of them. `jobOf` finds the job in an entry.
template <class Container, class JobOf> std::size_t bytesOfJobs(const Container& jobs, JobOf jobOf) {
  constexpr std::size_t nodeBytes = 32;
  return jobs.empty() ? 0 : jobs.size() * (nodeBytes + sizeof(*jobs.begin()) + bytesOf(jobOf(*jobs.begin())));
}

} // namespace devs::queueing
