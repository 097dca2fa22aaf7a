#include "session/log_scan.h"

#include "session/ties.h"

namespace devs {
namespace {

std::string noteOn(const Tie* tie, LogEvent event) {
  if (tie != nullptr && event == trace::Event::Confluent) {
    return describeOrder(*tie);
  }
  const bool isLate = tie != nullptr && tie->lateRound && event == trace::Event::External;
  return isLate ? "after its time-out in round 1, so confluent never ran. Why? has the remedy" : "";
}

} // namespace

void scanLog(Replay& replay, Moment after, Moment last, const LogFilter& filter,
             const std::function<void(LogEntry*)>& sink) {
  const Network& network = replay.network();
  RowMatcher matcher(network, filter);
  TieWatch ties;
  const auto offer = [&](Moment moment, ComponentId model, LogEvent event, std::string_view name, const Value& value) {
    if (moment <= after) {
      return;
    }
    if (matcher.matches(model, event, name, value)) {
      LogEntry entry{.moment = moment,
                     .model = model,
                     .event = event,
                     .name = std::string(name),
                     .value = value,
                     .note = noteOn(ties.tieOf(model), event)};
      sink(&entry);
    } else {
      sink(nullptr);
    }
  };
  trace::RowObserver rows([&](const trace::Row& row) { offer(row.moment, row.model, row.event, row.name, row.value); },
                          Detail::ForTheEye);
  const bool needsWholeInstant = after.round > 0 && after.round < TieWatch::mostRounds;
  const Moment from = std::max(needsWholeInstant ? justBefore({after.time, 1}) : after, Moment{});
  Simulator& simulator = replay.start(from, [&](Moment moment, const std::string& path, std::string_view line) {
    offer(moment, network.find(path).value_or(rootComponent), std::nullopt, {}, line);
  });
  simulator.observe(ties);
  rows.attach(simulator);
  replay.runTo(last);
}

} // namespace devs
