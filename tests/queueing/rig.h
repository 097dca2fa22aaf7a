#pragma once

#include "library/library.h"
#include "model/json.h"
#include "support/paths.h"
#include "trace/statistics.h"

#include <QString>

#include <cmath>

namespace devs::test {

inline const Library& builtPlugins() {
  static const Library library = [] {
    Library loaded;
    loaded.loadFolder(buildPath("lib/devs-studio/plugins").toStdString());
    return loaded;
  }();
  return library;
}

/// A run to its end, which keeps the samples of some addresses and the values of some responses.
class Observed {
public:
  struct Sample {
    double time;
    Value value;
  };

  /// Each of `wanted` is an address such as "/a.out" or a response such as "/a.waiting:mean".
  Observed(Simulator simulator, const std::vector<std::string>& wanted, Ticks warmup = 0) {
    const Network& network = simulator.network();
    std::vector<std::string> addresses;
    std::vector<std::string> responseNames;
    std::vector<trace::Probe> probes;
    std::vector<trace::Response> responses;
    for (const std::string& name : wanted) {
      if (name.find(':') == std::string::npos) {
        addresses.push_back(name);
        probes.push_back(trace::resolveProbe(network, name));
        samples_[name];
      } else {
        responseNames.push_back(name);
        responses.push_back(trace::resolveResponse(network, name));
      }
    }
    trace::Sampler sampler(probes, [&](std::size_t probe, Moment moment, const Value& value) {
      samples_[addresses[probe]].push_back({network.resolution().units(moment.time), value});
    });
    trace::Statistics statistics(network, responses, warmup);
    sampler.attach(simulator);
    statistics.attach(simulator);
    simulator.run();
    const auto results = statistics.results(trace::closingTime(simulator));
    for (std::size_t index = 0; index < results.size(); ++index) {
      results_[responseNames[index]] = results[index].value_or(NAN);
    }
  }

  [[nodiscard]] double operator[](const std::string& response) const { return results_.at(response); }
  [[nodiscard]] const std::vector<Sample>& samples(const std::string& address) const { return samples_.at(address); }
  /// "value@time value@time …"
  [[nodiscard]] QString story(const std::string& address) const {
    QStringList parts;
    for (const Sample& sample : samples(address)) {
      parts << QString::fromStdString(toText(sample.value) + "@" + toText(sample.time));
    }
    return parts.join(' ');
  }

private:
  std::map<std::string, std::vector<Sample>> samples_;
  std::map<std::string, double> results_;
};

/// A flat network of queueing blocks, and the input for it. Values are written as JSON.
class Rig {
public:
  void add(const std::string& name, const std::string& type, const std::string& parameters = "") {
    const Value record = json("{" + parameters + "}");
    ids_[name] = builder_.addAtomic(
        rootComponent, name, builtPlugins().find(type.find('.') == std::string::npos ? "queueing." + type : type),
        record.fields());
  }
  /// Ends are spelt "component.port".
  void couple(const std::string& from, const std::string& to) {
    builder_.couple(endpoint(from, Side::Output), endpoint(to, Side::Input));
  }
  /// Couples each block's `out` to the next one's `in`.
  void chain(const std::vector<std::string>& names) {
    for (std::size_t index = 1; index < names.size(); ++index) {
      couple(names[index - 1] + ".out", names[index] + ".in");
    }
  }
  void send(const std::string& to, double time, const std::string& value = "true", std::uint32_t round = 1) {
    inputs_.push_back({{Resolution().ticks(time), round}, endpoint(to, Side::Input), json(value)});
  }
  /// Sends the job with the next `id`, counting from 1.
  void job(const std::string& to, double time, const std::string& attributes = "", std::uint32_t round = 1) {
    send(to, time, "{'id': " + std::to_string(++jobs_) + (attributes.empty() ? "" : ", ") + attributes + "}", round);
  }

  Observed run(const std::vector<std::string>& wanted, double until = INFINITY, double warmup = 0) {
    return {start(until), wanted, Resolution().ticks(warmup)};
  }
  /// What the blocks say at the end, one to a line.
  QString remarks(double until = INFINITY) {
    Simulator simulator = start(until);
    simulator.run();
    QStringList lines;
    for (const Remark& remark : simulator.remarks()) {
      lines << QString::fromStdString(remark.text);
    }
    return lines.join('\n');
  }
  QString story(const std::string& address, double until = INFINITY) { return run({address}, until).story(address); }

private:
  Simulator start(double until) {
    if (!network_) {
      network_ = builder_.build();
    }
    Simulator simulator(network_, {.until = Resolution().ticks(until)});
    for (const Input& input : inputs_) {
      simulator.inject(input);
    }
    return simulator;
  }
  /// Single quotes stand for double ones, and a backtick for a single one.
  static Value json(std::string text) {
    std::ranges::replace(text, '\'', '"');
    std::ranges::replace(text, '`', '\'');
    return model::readCell(text);
  }
  [[nodiscard]] Endpoint endpoint(const std::string& end, Side side) const {
    const std::size_t dot = end.find('.');
    const Network& network = network_ ? *network_ : builder_.draft();
    return network.findPort(ids_.at(end.substr(0, dot)), side, end.substr(dot + 1)).value();
  }

  NetworkBuilder builder_;
  std::map<std::string, ComponentId> ids_;
  NetworkPtr network_;
  std::vector<Input> inputs_;
  int jobs_ = 0;
};

/// The message of what `action` throws, or nothing.
template <class Action> QString failureOf(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return {};
}

} // namespace devs::test

#define VERIFY_NEAR(actual, expected, share) QCOMPARE_LE(std::abs((actual) / (expected) - 1), (share))
