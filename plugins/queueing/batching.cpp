#include "blocks.h"
#include "line.h"

namespace devs::queueing {

namespace {

class Batch {
public:
  static void describe(Block<Batch>& block) {
    block.help = "Gathers jobs into one: a job with its own 'id', their number as 'size', the list of them as 'jobs', "
                 "and the earliest of their 'created'. Each member gets its 'wait'.";
    block.icon = iconOf(R"(<path d="M2 6h4M2 12h4M2 18h4M14 9h4M14 12h4M14 15h4"/>)"
                        R"(<rect x="10.5" y="5" width="11" height="14" rx="2"/>)");
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.parameters = {{.name = "size",
                         .kind = ParameterKind::Integer,
                         .defaultValue = 2,
                         .help = "The jobs in a full batch.",
                         .minimum = 1,
                         .maximum = largestSize},
                        {.name = "timeout",
                         .kind = ParameterKind::Duration,
                         .defaultValue = unlimited,
                         .help = "The time after its first job at which a batch leaves even if it is not full.",
                         .minimum = 0}};
    block.show("waiting", [](const Batch& batch) { return batch.members_.size(); });
    block.show("count", &Batch::count_);
    block.measures = {{"batches", "out:count"}, {"mean size", "out.size:mean"}, {"mean line", "waiting:mean"}};
  }

  explicit Batch(const Setup& setup)
      : size_(static_cast<std::size_t>(setup.parameters["size"].integer())), timeout_(setup.parameters, "timeout") {}

  [[nodiscard]] Ticks ta(const Environment& environment) const { return remaining(due_, environment.now()); }

  void internal(Context& context) {
    double created = unlimited;
    for (const Line::Entry& member : members_) {
      created = std::min(created, numberOf(attributeOf(member.value, "created"), "a job's 'created'"));
    }
    const Value jobs = listOfJobs(members_, [&](const Line::Entry& member) {
      return withWait(member.value, context.now() - member.since, context);
    });
    context.emit(0, Value::record({{"created", created}, {"id", ++count_}, {"jobs", jobs}, {"size", members_.size()}}));
    members_.clear();
    due_ = never;
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      members_.push_back({asJob(message.value, context), context.now()});
      if (members_.size() == size_) {
        internal(context);
      } else if (members_.size() == 1) {
        due_ = later(context.now(), timeout_(members_.front().value, context));
      }
    }
  }

  [[nodiscard]] Value contents() const {
    return Value::record({{"line", listOfJobs(members_, [](const Line::Entry& member) { return member.value; })}});
  }

private:
  std::size_t size_;
  Duration timeout_;
  std::vector<Line::Entry> members_;
  Ticks due_ = never;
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
      const Value* jobs = message.value.find("jobs");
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
