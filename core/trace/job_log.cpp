#include "trace/job_log.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace devs::trace {
namespace {

bool isJob(const Value& value) {
  const Value* created = value.find("created");
  return created != nullptr && created->isNumber() && !std::isnan(created->number());
}

std::span<const Value> listIn(const Value& job, std::string_view name) {
  const Value* list = job.find(name);
  return list != nullptr && list->isList() ? list->items() : std::span<const Value>();
}

std::tuple<ComponentId, double, std::string> keyWithin(ComponentId block, const Value& job) {
  const Value* id = job.find("id");
  std::string name = id != nullptr ? toText(*id) : "";
  for (const Value& split : listIn(job, "family")) {
    const bool isCopy = split.isList() && !split.items().empty() && split.items().back() != 0;
    name += isCopy ? toJson(split) : "";
  }
  return {block, job.find("created")->number(), name};
}

bool mayHaveOneMaker(const Value& one, const Value& other) {
  const std::uint32_t maker = one.find("created")->mark();
  const std::uint32_t otherMaker = other.find("created")->mark();
  return maker == otherMaker || maker == 0 || otherMaker == 0;
}

/// How many of the fields that a job came with it no longer has. A block's own stamps do not count.
std::size_t changesBetween(const Value& before, const Value& after) {
  std::size_t changes = 0;
  for (std::size_t index = 0; index < before.keys().size(); ++index) {
    const std::string& name = before.keys()[index].name;
    const Value* now = after.find(name);
    changes += name != "wait" && name != "time_in_system" && (now == nullptr || *now != before.values()[index]) ? 1 : 0;
  }
  return changes;
}

} // namespace

bool JobLog::takesJobs(Endpoint receiver) const {
  const AtomicType* type = network_.type(receiver.component);
  return type != nullptr && receiver.side == Side::Input && !network_.isLink(receiver) &&
         (type->info().hasOpenState || network_.portName(receiver).starts_with("in"));
}

bool JobLog::hasLine(ComponentId block) const {
  const TypeInfo& info = network_.type(block)->info();
  return std::ranges::count(info.variables, "waiting") > 0 && !info.answersAtOnce;
}

void JobLog::onRound(const Simulator& /*simulator*/, const Round& round) {
  const Ticks time = round.moment.time;
  std::vector<std::vector<std::size_t>> rows(round.sent.size());
  for (std::size_t index = 0; index < round.sent.size(); ++index) {
    if (const Round::Sent& sent = round.sent[index]; isJob(*sent.value)) {
      leave(sent.from, *sent.value, time, false, rows[index]);
    }
  }
  std::vector<bool> isTaken(round.sent.size());
  for (const Round::Received& received : round.received) {
    if (rows[received.message].empty() || !takesJobs(received.to)) {
      continue;
    }
    for (std::size_t row : rows[received.message]) {
      if (isTaken[received.message]) {
        row = fork(row);
      }
      arrive(received.to, row, time);
    }
    isTaken[received.message] = true;
  }
}

std::size_t JobLog::fork(std::size_t row) {
  Job twin = jobs_[row];
  const auto stay = std::ranges::find(twin.stays, twin.place.component, &Stay::block);
  if (--stay->visits == 0) {
    twin.stays.erase(stay);
  }
  jobs_.push_back(std::move(twin));
  return jobs_.size() - 1;
}

std::optional<std::size_t> JobLog::takeOut(ComponentId block, const Value& job) {
  const auto [first, last] = inside_.equal_range(keyWithin(block, job));
  auto likest = last;
  std::size_t fewestChanges = SIZE_MAX;
  for (auto entry = first; entry != last && fewestChanges > 0; ++entry) {
    const Value& known = jobs_[entry->second].value;
    const std::size_t changes = std::next(first) == last ? 0 : changesBetween(known, job);
    if (mayHaveOneMaker(known, job) && changes < fewestChanges) {
      fewestChanges = changes;
      likest = entry;
    }
  }
  return likest == last ? std::nullopt : std::optional(inside_.extract(likest).mapped());
}

void JobLog::leave(Endpoint from, const Value& job, Ticks time, bool isMember, std::vector<std::size_t>& rows) {
  const std::optional<std::size_t> known = takeOut(from.component, job);
  if (!known && isMember) {
    return;
  }
  if (!known) {
    jobs_.push_back({from.component, job});
  }
  rows.push_back(known.value_or(jobs_.size() - 1));
  Job& leaving = jobs_[rows.back()];
  const bool hasNewParts = !std::ranges::equal(listIn(job, "parts"), listIn(leaving.value, "parts"));
  if (const auto stay = std::ranges::find(leaving.stays, from.component, &Stay::block); stay != leaving.stays.end()) {
    const Value* wait = job.find("wait");
    stay->left = time;
    // A member's own stamp is that of the block that packed it.
    const bool isStamped = (!isMember || job != leaving.value) && network_.portName(from) != "dropped";
    stay->wait += wait != nullptr && wait->isNumber() && isStamped ? wait->number() : 0;
    if (stay->arrived == time && network_.type(from.component)->info().answersAtOnce) {
      leaving.stays.erase(stay);
    }
  }
  leaving.value = job;
  leaving.place = from;
  leaving.ended = time;
  for (const Value& member : listIn(job, "jobs")) {
    if (isJob(member)) {
      leave(from, member, time, true, rows);
    }
  }
  // What is joined to a job ends there.
  std::vector<std::size_t> ended;
  for (const Value& part : hasNewParts ? listIn(job, "parts") : std::span<const Value>()) {
    if (isJob(part)) {
      leave(from, part, time, true, ended);
    }
  }
}

void JobLog::arrive(Endpoint to, std::size_t row, Ticks time) {
  Job& job = jobs_[row];
  job.place = to;
  job.ended = never;
  inside_.emplace(keyWithin(to.component, job.value), row);
  auto stay = std::ranges::find(job.stays, to.component, &Stay::block);
  if (stay == job.stays.end()) {
    stay = job.stays.insert(stay, {to.component, time});
  }
  stay->left = never;
  ++stay->visits;
}

std::vector<std::string> JobLog::attributeNames() const {
  std::set<std::string> names;
  for (const Job& job : jobs_) {
    for (std::size_t index = 0; index < job.value.keys().size(); ++index) {
      if (const Value& field = job.value.values()[index]; !field.isList() && !field.isRecord()) {
        names.insert(job.value.keys()[index].name);
      }
    }
  }
  std::vector<std::string> ordered{"id", "created"};
  std::ranges::copy_if(names, std::back_inserter(ordered), [](const std::string& name) {
    return name != "id" && name != "created" && name != "wait" && name != "time_in_system";
  });
  return ordered;
}

void JobLog::writeStay(const Job& job, ComponentId step, bool isRevisited, CsvWriter& writer) const {
  const auto stay = std::ranges::find(job.stays, step, &Stay::block);
  const bool came = stay != job.stays.end();
  const bool left = came && stay->left != never;
  writer.decimal(came ? network_.resolution().format(stay->arrived) : "");
  if (hasLine(step)) {
    writer.value(left ? Value(stay->wait) : Value());
  }
  writer.decimal(left ? network_.resolution().format(stay->left) : "");
  if (isRevisited) {
    writer.value(came ? stay->visits : 0);
  }
}

void JobLog::write(CsvWriter& writer) const {
  const std::vector<std::string> attributes = attributeNames();
  const bool hasDates = network_.calendar().hasDate();
  std::map<ComponentId, bool> revisited;
  for (const Job& job : jobs_) {
    for (const Stay& stay : job.stays) {
      revisited[stay.block] |= stay.visits > 1;
    }
  }
  // The log's own columns have a space in their names, so that they meet no attribute's.
  std::vector<std::string> header{"made by"};
  header.insert(header.end(), attributes.begin(), attributes.end());
  header.insert(header.end(), hasDates ? 1 : 0, "created on");
  for (const auto& [step, isRevisited] : revisited) {
    const std::string path = network_.path(step);
    header.push_back(path + " arrived");
    header.insert(header.end(), hasLine(step) ? 1 : 0, path + " wait");
    header.push_back(path + " left");
    header.insert(header.end(), isRevisited ? 1 : 0, path + " visits");
  }
  header.insert(header.end(), {"ended at", "ended by", "still in"});
  std::ranges::for_each(header, [&](const std::string& name) { writer.text(name); });
  writer.endRow();

  for (const Job& job : jobs_) {
    writer.text(network_.path(job.source));
    for (const std::string& name : attributes) {
      const Value* attribute = job.value.find(name);
      writer.value(attribute != nullptr ? *attribute : Value());
    }
    if (hasDates) {
      constexpr std::size_t weekdayLength = 4;
      writer.text(network_.calendar().format(job.value.find("created")->number()).substr(weekdayLength));
    }
    for (const auto& [step, isRevisited] : revisited) {
      writeStay(job, step, isRevisited, writer);
    }
    const bool hasEnded = job.ended != never;
    writer.decimal(hasEnded ? network_.resolution().format(job.ended) : "");
    writer.text(hasEnded ? network_.path(job.place.component) + '.' + network_.portName(job.place) : "");
    writer.text(hasEnded ? "" : network_.path(job.place.component));
    writer.endRow();
  }
}

} // namespace devs::trace
