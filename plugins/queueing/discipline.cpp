#include "discipline.h"

#include "blocks.h"
#include "job.h"

namespace devs::queueing {

ParameterSpec Discipline::parameter() {
  return {.name = "discipline",
          .kind = ParameterKind::Choice,
          .defaultValue = "fifo",
          .help =
              "Who is next: the first to come, the last to come, or the highest priority and among those the first.",
          .choices = {"fifo", "lifo", "priority"}};
}

ParameterSpec Discipline::priorityParameter() {
  return {.name = "priority_attribute",
          .kind = ParameterKind::Text,
          .defaultValue = "priority",
          .help = "The attribute that holds a job's priority. A larger number goes first, and a job without it has 0."};
}

ParameterSpec Discipline::capacityParameter() {
  return {.name = "capacity",
          .kind = ParameterKind::Integer,
          .defaultValue = unlimited,
          .help = "The places for jobs that wait. A job that finds none leaves by 'dropped'.",
          .minimum = 0};
}

Discipline::Discipline(const Parameters& parameters, std::string_view priorityAttribute)
    : priorityAttribute_(priorityAttribute) {
  if (const std::string& name = parameters["discipline"].text(); name != "fifo") {
    rule_ = name == "lifo" ? Rule::Lifo : Rule::Priority;
  }
}

Place Discipline::placeOf(const Value& job) {
  ++arrivals_;
  return {.rank = byPriority() ? -priorityOf(job, priorityAttribute_) : 0, .arrival = arrivals_};
}

double priorityOf(const Value& job, FieldName attribute) {
  const Value* priority = job.find(attribute);
  return priority == nullptr ? 0 : numberOf(*priority, "a job's priority");
}

} // namespace devs::queueing
