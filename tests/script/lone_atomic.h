#pragma once

#include "script/script_type.h"

#include <devs/simulator.h>

#include <QString>

namespace devs::test {

/// A run of one scripted atomic, `/a` of type `Probe`, with the inputs `in` and `other`, the output `out` and the
/// parameters `rate` (2) and `list` ([1, 2]).
class LoneAtomic : public Observer {
public:
  explicit LoneAtomic(const QString& script, const RunOptions& options = {}, const script::Limits& limits = {})
      : simulator(networkOf(script, limits), options) {
    simulator.observe(*this);
  }
  LoneAtomic(const LoneAtomic& other) : Observer(other), simulator(other.simulator) { simulator.observe(*this); }

  static AtomicTypePtr typeOf(const QString& script, const script::Limits& limits = {}, std::string name = "Probe") {
    return script::makeScriptType({.name = std::move(name),
                                   .source = script.toStdString(),
                                   .ports = {{"in", "other"}, {"out"}},
                                   .parameters = {{"rate", 2}, {"list", Value::list({1, 2})}}},
                                  limits);
  }

  void send(double time, std::string_view port, Value value) {
    const Network& network = simulator.network();
    simulator.inject(
        {{network.resolution().ticks(time), 1}, *network.findPort(id, Side::Input, port), std::move(value)});
  }

  /// What it emits up to `time`, separated by spaces.
  QString runTo(double time) {
    simulator.run(simulator.network().resolution().ticks(time));
    return std::exchange(emitted_, {}).trimmed();
  }

  /// As "name=value name=value".
  [[nodiscard]] QString state() const {
    std::vector<Variable> variables;
    simulator.readState(id, variables);
    std::string text;
    for (const Variable& variable : variables) {
      text.append(variable.name).append("=").append(toText(variable.value)).append(" ");
    }
    return QString::fromStdString(text).trimmed();
  }

  void onRound(const Simulator& /*simulator*/, const Round& round) override {
    for (const Round::Sent& sent : round.sent) {
      if (sent.from.side == Side::Output) {
        emitted_ += QString::fromStdString(toText(*sent.value)) + ' ';
      }
    }
  }

  static constexpr ComponentId id = 1;
  Simulator simulator;

private:
  static NetworkPtr networkOf(const QString& script, const script::Limits& limits) {
    NetworkBuilder builder;
    builder.addAtomic(rootComponent, "a", typeOf(script, limits));
    return builder.build();
  }

  QString emitted_;
};

/// A script that runs `body`, on its line 2, at times 1, 2, 3 and so on.
inline QString everyUnit(const QString& body) {
  return "function ta() return 1 end\nfunction internal(s, p) " + body + " end";
}

/// The message of the exception that `action` throws, or "no failure".
template <class Action> QString failureOf(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no failure";
}

} // namespace devs::test

#define VERIFY_CONTAINS(text, part)                                                                                    \
  do {                                                                                                                 \
    const QString& whole = text;                                                                                       \
    QVERIFY2(whole.contains(part), qPrintable(whole));                                                                 \
  } while (false)
