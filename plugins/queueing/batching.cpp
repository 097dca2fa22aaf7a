#include "blocks.h"
#include "job.h"
#include "line.h"
#include "plan.h"
#include "whole_seconds.h"

namespace devs::queueing {

namespace {

const FieldName jobsField("jobs");
const FieldName sizeField("size");

class Batch {
public:
  static void describe(Block<Batch>& block) {
    block.help = "Gathers jobs into one: a job with its own 'id', their number as 'size', the list of them as 'jobs', "
                 "and the earliest of their 'created'. Each member gets its 'wait'.";
    block.icon = iconOf(R"(<path d="M2 6h4M2 12h4M2 18h4M14 9h4M14 12h4M14 15h4"/>)"
                        R"(<rect x="10.5" y="5" width="11" height="14" rx="2"/>)");
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.parameters = {
        {.name = "size",
         .kind = ParameterKind::Integer,
         .defaultValue = 2,
         .help = "The jobs in a full batch. With inf, only the timeout closes one.",
         .minimum = 1,
         .maximum = largestSize,
         .meaning = Meaning::Unbounded},
        {.name = "timeout",
         .kind = ParameterKind::Duration,
         .defaultValue = unlimited,
         .help = "The time after its first job at which a batch leaves even if it is not full.",
         .minimum = 0},
        {.name = "by",
         .kind = ParameterKind::Text,
         .defaultValue = "",
         .help = "If set, an attribute: only jobs with one value of it go together, and their batch gets it too."}};
    block.decidesInStages = true;
    block.wire = wireBlocks;
    block.show("waiting", &Batch::waiting_);
    block.show("count", &Batch::count_);
    block.additiveVariables = {"waiting"};
    block.measures = {{"batches", "out:count"},
                      {"mean size", "out.size:mean"},
                      {"mean line", "waiting:mean"},
                      {"still inside", "waiting:final"}};
  }

  static void check(const Parameters& parameters) {
    if (parameters["size"] == unlimited && parameters["timeout"] == unlimited) {
      throw ParameterError("size", "can be inf only with a timeout, or no batch would ever leave");
    }
  }

  explicit Batch(const Setup& setup)
      : plan_(&planOf(setup.environment)), size_(setup.parameters["size"].number()), seconds_(setup.environment),
        timeout_(setup.parameters, "timeout") {
    if (const std::string& name = setup.parameters["by"].text(); !name.empty()) {
      by_.emplace(name);
    }
  }

  [[nodiscard]] Ticks ta(const Environment& environment) const {
    const Ticks due = timeouts_.empty() ? never : timeouts_.begin()->first.first;
    // A timeout of 0 waits for the other jobs of this instant.
    return due == environment.now() ? plan_->handOnStage : remaining(due, environment.now());
  }

  void internal(Context& context) {
    while (!timeouts_.empty() && timeouts_.begin()->first.first <= context.now()) {
      close(context, open_.find(timeouts_.begin()->second));
    }
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      const Value job = asJob(message.value, context);
      const auto [entry, isNew] = open_.try_emplace(by_ ? toJson(attributeOf(job, *by_)) : std::string());
      OpenBatch& batch = entry->second;
      batch.members.push_back({.job = job, .since = context.now()});
      ++waiting_;
      if (static_cast<double>(batch.members.size()) == size_) {
        close(context, entry);
      } else if (isNew) {
        ++opened_;
        batch.timeout = {seconds_.after(context.now(), timeout_(job, context)), opened_};
        timeouts_.emplace(batch.timeout, entry->first);
      }
    }
  }

  [[nodiscard]] std::size_t bytes() const {
    return open_.empty() ? 0 : waiting_ * (sizeof(Visit) + bytesOf(open_.begin()->second.members.front().job));
  }
  [[nodiscard]] Value contents() const {
    std::vector<Value> jobs;
    for (const auto& [key, batch] : open_) {
      std::ranges::transform(batch.members, std::back_inserter(jobs), &Visit::job);
    }
    return Value::record({{"line", Value::list(std::move(jobs))}});
  }

private:
  /// When a batch is due, and its number.
  using Timeout = std::pair<Ticks, std::int64_t>;
  struct OpenBatch {
    std::vector<Visit> members;
    Timeout timeout;
  };

  void close(Context& context, std::map<std::string, OpenBatch>::iterator entry) {
    const std::vector<Visit>& members = entry->second.members;
    double created = unlimited;
    for (const Visit& member : members) {
      created = std::min(created, createdOf(member.job));
    }
    const Value jobs = listOfJobs(
        members, [&](const Visit& member) { return withWait(member.job, context.now() - member.since, context); });
    ++count_;
    const Value shared = by_ ? noFields.with({{*by_, attributeOf(members.front().job, *by_)}}) : noFields;
    context.emit(0, shared.with({{field::created, Value::marked(created, context.component())},
                                 {field::id, count_},
                                 {jobsField, jobs},
                                 {sizeField, members.size()}}));
    waiting_ -= members.size();
    timeouts_.erase(entry->second.timeout);
    open_.erase(entry);
  }

  const Plan* plan_;
  double size_;
  WholeSeconds seconds_;
  Duration timeout_;
  std::optional<FieldName> by_;
  /// By the value that their members share.
  std::map<std::string, OpenBatch> open_;
  std::map<Timeout, std::string> timeouts_;
  std::size_t waiting_ = 0;
  std::int64_t opened_ = 0;
  std::int64_t count_ = 0;
};

struct Unbatch {
  static void describe(Block<Unbatch>& block) {
    block.help = "Sends on the 'jobs' of each batch at once, in their order. A job that is no batch passes unchanged.";
    block.icon = iconOf(R"(<path d="M18 6h4M18 12h4M18 18h4M6 9h4M6 12h4M6 15h4"/>)"
                        R"(<rect x="2.5" y="5" width="11" height="14" rx="2"/>)");
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.answersAtOnce = true;
    block.show("count", &Unbatch::count);
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      const Value* jobs = message.value.find(jobsField);
      for (const Value& job : jobs != nullptr && jobs->isList() ? jobs->items() : std::span(&message.value, 1)) {
        ++count;
        context.emit(0, job);
      }
    }
  }

  std::int64_t count = 0;
};

} // namespace

void addBatching(Plugin& plugin) {
  plugin.add<Batch>("Batch");
  plugin.add<Unbatch>("Unbatch");
}

} // namespace devs::queueing
