#include "blocks.h"
#include "job.h"
#include "line.h"

#include <devs/network.h>

#include <list>

namespace devs::queueing {

namespace {

const FieldName copyField("copy");
/// A list with an entry for each Split that no Join has undone: its path, its number for the job, how many jobs that
/// became, and which of them this is.
const FieldName familyField("family");
const FieldName partsField("parts");
enum FamilyItem : std::uint8_t { SplitPath, SplitNumber, FamilySize, CopyNumber };

std::vector<Value> listedIn(const Value& job, FieldName name) {
  const Value* list = job.find(name);
  return list != nullptr && list->isList() ? std::vector(list->items().begin(), list->items().end())
                                           : std::vector<Value>();
}

Value withEmpty(const Value& job, FieldName list) {
  return job.find(list) != nullptr ? job.with({{list, Value::list({})}}) : job;
}

class Split {
public:
  static void describe(Block<Split>& block) {
    block.help =
        "Sends each job on 'out', and copies of it on 'copies', at once. 'copy' numbers them from 1, and is 0 for "
        "the job itself, which alone keeps its Pools. A Join knows them by their 'family'.";
    block.icon = iconOf(R"(<rect x="8.5" y="8.5" width="12" height="12" rx="2"/><path d="M4.5 15.5h-1v-12h12v1"/>)");
    block.ports = {.inputs = {"in"}, .outputs = {"out", "copies"}};
    block.parameters = {{.name = "copies",
                         .kind = ParameterKind::Duration,
                         .defaultValue = 1,
                         .help = "How many copies to make of each job.",
                         .minimum = 0,
                         .maximum = mostCopies,
                         .meaning = Meaning::Amount}};
    block.answersAtOnce = true;
    block.show("count", &Split::count_);
  }

  static void check(const Parameters& parameters) {
    if (const Value& copies = parameters["copies"]; copies.isNumber() && !isCount(copies)) {
      throw ParameterError("copies", "must be a whole number, not " + toJson(copies));
    }
  }

  explicit Split(const Setup& setup)
      : path_(setup.environment.network().path(setup.environment.component())), copies_(setup.parameters["copies"]) {}

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      const Value job = asJob(message.value, context);
      const std::int64_t copies = countOf(copies_(job, context.random(), context), "the number of copies");
      if (copies > mostCopies) {
        throw ParameterError("copies",
                             "can be at most " + std::to_string(mostCopies) + ", not " + std::to_string(copies));
      }
      ++count_;
      const Value emptyHanded = withEmpty(withEmpty(job, field::holding), partsField);
      std::vector<Value> family = listedIn(job, familyField);
      family.emplace_back();
      for (std::int64_t copy = 0; copy <= copies; ++copy) {
        family.back() = Value::list({path_, count_, copies + 1, copy});
        const Value& base = copy == 0 ? job : emptyHanded;
        context.emit(copy == 0 ? 0 : 1, base.with({{copyField, copy}, {familyField, Value::list(family)}}));
      }
    }
  }

private:
  static constexpr std::int64_t mostCopies = 1'000'000;

  Value path_;
  Quantity copies_;
  std::int64_t count_ = 0;
};

class Join {
public:
  static void describe(Block<Join>& block) {
    block.help =
        "Waits for so many jobs on each input, and makes them one. The first on in1 goes on, with its 'wait', the "
        "attributes that only the others have, their Pools, and the list of them as 'parts'.";
    block.icon = iconOf(R"(<path d="M2 5.5h5L13 12h9M2 18.5h5L13 12M19 9l3 3-3 3"/>)");
    block.parameters = {
        {.name = "counts",
         .kind = ParameterKind::List,
         .defaultValue = Value::list({1, 1}),
         .help = "A row for each input, with the number of jobs that it takes from that."},
        {.name = "match",
         .kind = ParameterKind::Choice,
         .defaultValue = "any",
         .help =
             "Which jobs go together: the first to come, those with one value of 'key', or a job and all the copies "
             "that its last Split made, on whichever inputs they come.",
         .choices = {"any", "key", "copies"}},
        {.name = "key",
         .kind = ParameterKind::Text,
         .defaultValue = "id",
         .help = "For 'key': the attribute that must match."}};
    block.show("waiting", &Join::waiting_);
    block.show("count", &Join::count_);
    block.additiveVariables = {"waiting"};
    block.measures = {{"joined", "out:count"},
                      {"mean line", "waiting:mean"},
                      {"longest line", "waiting:max"},
                      {"mean wait", "out.wait:mean"},
                      {"still inside", "waiting:final"}};
  }

  static Ports ports(const Parameters& parameters) {
    constexpr std::size_t mostInputs = 1000;
    const std::span<const Value> counts = parameters["counts"].items();
    const auto isValid = [](const Value& count) { return count.isNumber() && isCount(count) && count != 0; };
    if (counts.empty() || counts.size() > mostInputs || !std::ranges::all_of(counts, isValid)) {
      throw ParameterError("counts", "needs from 1 to " + std::to_string(mostInputs) + " whole numbers from 1, not " +
                                         toJson(parameters["counts"]));
    }
    Ports ports{.outputs = {"out"}};
    while (ports.inputs.size() < counts.size()) {
      ports.inputs.push_back("in" + std::to_string(ports.inputs.size() + 1));
    }
    return ports;
  }

  explicit Join(const Setup& setup)
      : counts_(setup.parameters["counts"]), joinsCopies_(setup.parameters["match"] == "copies") {
    if (setup.parameters["match"] == "key") {
      key_.emplace(setup.parameters["key"].text());
    }
  }

  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    for (const Message& message : bag) {
      const Value job = asJob(message.value, context);
      const auto group = groups_.try_emplace(keyOf(job), counts_.items().size()).first;
      Lines& lines = group->second;
      lines[joinsCopies_ ? 0 : message.port].push_back({.job = job, .since = context.now()});
      ++waiting_;
      if (std::vector<Visit> members = joinsCopies_ ? takeFamily(lines.front()) : takeSet(lines); !members.empty()) {
        send(context, members);
      }
      if (std::ranges::all_of(lines, &std::list<Visit>::empty)) {
        groups_.erase(group);
      }
    }
  }

  [[nodiscard]] std::size_t bytes() const {
    constexpr std::size_t roughlyAJob = 256;
    return waiting_ * roughlyAJob;
  }
  [[nodiscard]] Value contents() const {
    std::vector<Value> jobs;
    for (const auto& [key, lines] : groups_) {
      for (const std::list<Visit>& line : lines) {
        std::ranges::transform(line, std::back_inserter(jobs), &Visit::job);
      }
    }
    return Value::record({{"line", Value::list(std::move(jobs))}});
  }

private:
  /// One for each input.
  using Lines = std::vector<std::list<Visit>>;

  static const Value& lastSplit(const Value& job, FamilyItem item) {
    const Value* family = job.find(familyField);
    if (family == nullptr || !family->isList() || family->items().empty() || !family->items().back().isList() ||
        family->items().back().items().size() <= CopyNumber) {
      throw std::runtime_error("the job " + toJson(job) + " has passed no Split, so it has no copies to wait for");
    }
    return family->items().back().items()[item];
  }

  [[nodiscard]] std::string keyOf(const Value& job) const {
    if (joinsCopies_) {
      return toText(lastSplit(job, SplitNumber)) + toText(lastSplit(job, SplitPath));
    }
    return key_ ? toJson(attributeOf(job, *key_)) : std::string();
  }

  /// This and the next give nothing unless all have come.
  [[nodiscard]] std::vector<Visit> takeSet(Lines& lines) const {
    const auto hasEnough = [](const std::list<Visit>& line, const Value& count) {
      return std::ssize(line) >= count.integer();
    };
    std::vector<Visit> members;
    for (std::size_t input = 0; input < lines.size(); ++input) {
      if (!hasEnough(lines[input], counts_.items()[input])) {
        return members;
      }
    }
    for (std::size_t input = 0; input < lines.size(); ++input) {
      const auto end = std::next(lines[input].begin(), counts_.items()[input].integer());
      members.insert(members.end(), lines[input].begin(), end);
      lines[input].erase(lines[input].begin(), end);
    }
    return members;
  }

  static std::vector<Visit> takeFamily(std::list<Visit>& line) {
    if (std::ssize(line) < lastSplit(line.front().job, FamilySize).integer()) {
      return {};
    }
    std::vector<Visit> members(line.begin(), line.end());
    line.clear();
    std::ranges::stable_sort(members, {},
                             [](const Visit& member) { return lastSplit(member.job, CopyNumber).integer(); });
    Value& original = members.front().job;
    std::vector<Value> family = listedIn(original, familyField);
    family.pop_back();
    original = original.with({{familyField, Value::list(family)}});
    original = original.with({{copyField, family.empty() ? 0 : lastSplit(original, CopyNumber)}});
    return members;
  }

  void send(Context& context, const std::vector<Visit>& members) {
    std::vector<Field> fields;
    std::vector<Value> holdings;
    std::vector<Value> parts;
    for (const Visit& member : members) {
      std::ranges::copy(listedIn(member.job, field::holding), std::back_inserter(holdings));
      parts.push_back(withWait(member.job, context.now() - member.since, context));
      const bool isOtherBatch = parts.size() > 1 && member.job.find("jobs") != nullptr;
      std::ranges::copy_if(parts.back().fields(), std::back_inserter(fields), [&](const Field& field) {
        const bool tellsIdentity = field.name == "copy" || field.name == "family" ||
                                   (isOtherBatch && (field.name == "jobs" || field.name == "size"));
        return parts.size() == 1 || !tellsIdentity;
      });
    }
    // Of two fields with one name, a record keeps the later.
    std::ranges::reverse(fields);
    parts.erase(parts.begin());
    Value job = Value::record(std::move(fields)).with({{partsField, Value::list(std::move(parts))}});
    if (!holdings.empty()) {
      job = job.with({{field::holding, Value::list(std::move(holdings))}});
    }
    waiting_ -= members.size();
    ++count_;
    context.emit(0, std::move(job));
  }

  Value counts_;
  bool joinsCopies_;
  std::optional<FieldName> key_;
  std::map<std::string, Lines> groups_;
  std::size_t waiting_ = 0;
  std::int64_t count_ = 0;
};

} // namespace

void addSplitAndJoin(Plugin& plugin) {
  plugin.add<Split>("Split");
  plugin.add<Join>("Join");
}

} // namespace devs::queueing
