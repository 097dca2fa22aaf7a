#include "session/model_tests.h"

#include "script/interrupt.h"
#include "script/stuck.h"
#include "session/history.h"
#include "trace/rows.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <thread>

namespace devs {
namespace {

bool isAsExpected(const Value& sent, const Value& expected, double tolerance) {
  const auto agree = [tolerance](const Value& one, const Value& other) { return isAsExpected(one, other, tolerance); };
  if (expected.isNumber() && (sent.isNumber() || !signalCoefficients(sent).empty())) {
    const double level = levelOf(sent).value_or(NAN);
    return sent == expected || (sent.kind() != Value::Kind::Integer && level == expected.number()) ||
           (tolerance > 0 && std::abs(level - expected.number()) <= tolerance);
  }
  // Lua has one empty table for both.
  const auto isEmpty = [](const Value& value) { return value == Value::list({}) || value == Value::record({}); };
  if (isEmpty(sent) && isEmpty(expected)) {
    return true;
  }
  if (expected.isList() && sent.isList()) {
    return std::ranges::equal(sent.items(), expected.items(), agree);
  }
  if (expected.isRecord() && sent.isRecord()) {
    return std::ranges::equal(sent.keys(), expected.keys(), {}, &FieldKey::name, &FieldKey::name) &&
           std::ranges::equal(sent.values(), expected.values(), agree);
  }
  return sent == expected;
}

/// Follows what a type sends, and keeps the first difference from what it should.
class Expectation {
public:
  Expectation(const Bench& bench, const Network& network)
      : resolution_(network.resolution()), tolerance_(bench.test.tolerance.value_or(0)) {
    if (tolerance_ < 0) {
      throw std::invalid_argument("'tolerance' must not be negative");
    }
    slack_ = resolution_.ticks(tolerance_);
    for (Bench::Message& message : bench.expectedOf(network)) {
      awaited_[message.port].push_back(std::move(message));
    }
  }

  void hear(Moment moment, const std::string& port, const Value& value) {
    if (!verdict.passed()) {
      return;
    }
    std::deque<Bench::Message>& line = awaited_[port];
    const std::string sent = "at time " + resolution_.format(moment.time) + ", '" + port + "' sent " + excerpt(value);
    if (line.empty()) {
      verdict = {sent + ", and nothing more was expected there", moment};
    } else if (line.front().time - slack_ > moment.time) {
      verdict = {sent + ", and its next message was expected at " + resolution_.format(line.front().time), moment};
    } else if (!line.front().value.isNone() && !isAsExpected(value, line.front().value, tolerance_)) {
      verdict = {sent + " in place of " + excerpt(line.front().value), moment};
    } else {
      line.pop_front();
    }
  }

  /// Nothing more is sent before `time`.
  void pass(Ticks time) {
    const Bench::Message* first = nullptr;
    for (const auto& [port, line] : awaited_) {
      first = !line.empty() && (first == nullptr || line.front().time < first->time) ? &line.front() : first;
    }
    if (verdict.passed() && first != nullptr && (time == never || later(first->time, slack_) < time)) {
      const std::string what = first->value.isNone() ? "a message" : excerpt(first->value);
      verdict = {"at time " + resolution_.format(first->time) + ", '" + first->port + "' sent nothing in place of " +
                     what,
                 endOfStep(first->time)};
    }
  }

  Verdict verdict;

private:
  static std::string excerpt(const Value& value) {
    constexpr std::size_t longest = 200;
    std::string text = toJson(value);
    if (text.size() > longest) {
      text.resize(text.find_last_of(",: \"", longest) + 1);
      text += "…";
    }
    return text;
  }

  Resolution resolution_;
  double tolerance_;
  Ticks slack_ = 0;
  std::map<std::string, std::deque<Bench::Message>> awaited_;
};

Verdict judge(const Bench& bench, const Library& library, const script::Limits& limits, const std::stop_token& stop) {
  std::optional<Moment> reached;
  try {
    if (!bench.test.unknown.empty()) {
      throw std::invalid_argument("the test's key '" + bench.test.unknown.front().name +
                                  "' is unknown, or its value has the wrong form");
    }
    const PreparedRun run = bench.prepare(library, limits);
    Expectation expectation(bench, *run.network);
    trace::RowObserver rows([&, sender = bench.senderIn(*run.network)](const trace::Row& row) {
      if (row.model == sender && row.event == trace::Event::Output) {
        expectation.hear(row.moment, std::string(row.name), row.value);
      }
    });
    Simulator simulator = run.start();
    rows.attach(simulator);
    for (bool hasMore = true; hasMore && expectation.verdict.passed();) {
      reached = simulator.now();
      if (stop.stop_requested()) {
        return {"it was stopped", reached};
      }
      expectation.pass(simulator.finished() ? never : simulator.nextTime());
      hasMore = expectation.verdict.passed() && simulator.round();
    }
    expectation.pass(never);
    return expectation.verdict;
  } catch (const model::ModelError& error) {
    return {std::ranges::find(error.faults(), model::Fault::Severity::Error, &model::Fault::severity)->message};
  } catch (const std::exception& error) {
    return {error.what(), reached};
  }
}

std::atomic<int> testThreads = 0;

/// What a test's thread shares with the one that waits for it.
struct Hearing {
  std::mutex mutex;
  std::condition_variable_any decided;
  std::optional<Verdict> verdict;
  std::stop_source stop;
};

} // namespace

Verdict runTest(const model::Model& model, const model::Test& test, std::shared_ptr<const Library> library,
                const TestLimits& limits, const std::stop_token& stop) {
  const auto hearing = std::make_shared<Hearing>();
  ++testThreads;
  std::thread thread([hearing, bench = Bench(model, test), library = std::move(library), limits] {
    const script::StuckHandler stuck([](const std::string& /*message*/, const std::string& /*path*/) {});
    const script::InterruptScope interruptible(hearing->stop.get_token());
    Verdict verdict = judge(bench, *library, limits.scripts, hearing->stop.get_token());
    const std::scoped_lock lock(hearing->mutex);
    hearing->verdict = std::move(verdict);
    hearing->decided.notify_all();
  });
  const auto endsWithin = [&](double seconds, const std::stop_token& token) {
    constexpr double longestWait = 1e6;
    std::unique_lock lock(hearing->mutex);
    return hearing->decided.wait_for(lock, token, std::chrono::duration<double>(std::min(seconds, longestWait)),
                                     [&] { return hearing->verdict.has_value(); });
  };
  const bool isOnTime = endsWithin(limits.seconds, stop);
  const std::string tooLong = "it ran for more than the limit of " + toText(limits.seconds) + " seconds";
  hearing->stop.request_stop();
  if (!endsWithin(1, {})) {
    thread.detach();
    return {tooLong + ", and could not be stopped"};
  }
  thread.join();
  --testThreads;
  return isOnTime ? *hearing->verdict : Verdict{tooLong, hearing->verdict->moment};
}

bool anyTestAbandoned() { return testThreads > 0; }

model::Model withSettingsOf(model::Model model, const model::Model& reference) {
  model::Simulation& own = model.simulation;
  own.seed = reference.simulation.seed;
  own.until = reference.simulation.until;
  own.resolution = reference.simulation.resolution;
  own.strictMealy = own.strictMealy || reference.simulation.strictMealy;
  for (model::Type& type : model.types) {
    const model::Type* asked = reference.findType(type.name);
    type.strictMealy = type.strictMealy || (asked != nullptr && asked->strictMealy && type.isAtomic());
  }
  if (!reference.simulation.unit.empty()) {
    own.unit = reference.simulation.unit;
    own.start = reference.simulation.start;
  }
  return model;
}

} // namespace devs
