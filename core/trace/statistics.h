#pragma once

#include "trace/filter.h"
#include "trace/probe.h"
#include "trace/tally.h"

#include <optional>
#include <vector>

namespace devs::trace {

struct Response {
  Probe probe;
  Statistic statistic;
  /// If set, it divides this one, as for a utilisation.
  std::shared_ptr<const Response> divisor{};
  /// Only what meets it counts.
  std::optional<Expression> condition{};
  /// For a share, what it is that is counted.
  std::optional<Expression> success{};
  /// For a rate, the part of the condition that reads only the clock. It is a rate over the hours that meet it.
  std::optional<Expression> hours{};
};

/// One of the measures that an atomic's type declares.
Response responseFor(const Network& network, ComponentId atomic, const Measure& measure);

/// The same summed over like atomics in the members of an array. Empty if such a sum would not fit its label.
std::optional<Response> totalFor(const Network& network, const std::vector<ComponentId>& members,
                                 const Measure& measure);

/// Resolves "/station.waiting:mean", "/station.out.wait:p95 where kind == 'rush'" or "/station:utilisation". Throws
/// std::invalid_argument.
Response resolveResponse(const Network& network, std::string_view text);

/// When statistics close: the end time if the run got there, and otherwise its last step.
Ticks closingTime(const Simulator& simulator);

/// Measures responses during a run, keeping no trace.
class Statistics final : private SampleSink {
public:
  Statistics(const Network& network, std::vector<Response> responses, Ticks warmup = 0);
  Statistics(const Statistics&) = delete;
  Statistics& operator=(const Statistics&) = delete;

  void attach(Simulator& simulator) { sampleProbes(simulator, probes_, *this); }
  /// One for each response; empty where nothing was observed, and nan where it has failed.
  [[nodiscard]] std::vector<std::optional<double>> results(Ticks end) const;
  /// Why a response's result is nan.
  [[nodiscard]] std::string failure(std::size_t response, Ticks end) const;

private:
  /// The way of samples into one tally.
  struct Intake {
    /// If they must pass one, they are not buffered.
    std::unique_ptr<Filter> filter;
    SampleBuffer buffer;
    std::size_t calls = 0;
  };

  void onSample(std::size_t key, Moment moment, const Value& value) override;
  SampleBuffer* bufferFor(std::size_t key) override { return &intakes_[key].buffer; }
  [[nodiscard]] bool onlyCounts(std::size_t key) const override {
    return !intakes_[key].filter && tallies_[key].onlyCounts();
  }
  /// With what its buffer held.
  Tally& wholeTally(std::size_t tally) const;
  std::vector<Probe> shareTallies(const Network& network, Ticks warmup);

  [[nodiscard]] std::optional<double> result(std::size_t response, Ticks end) const;

  [[nodiscard]] std::optional<double> resultOf(const Response& response, std::size_t tally, Ticks end) const;

  Calendar calendar_;
  Resolution resolution_;
  Ticks warmup_;
  std::vector<Response> responses_;
  /// Asking for a result moves samples from the buffers to the tallies.
  mutable std::vector<Tally> tallies_;
  mutable std::vector<Intake> intakes_;
  /// For each response its own and its divisor's.
  std::vector<std::pair<std::size_t, std::size_t>> talliesOfResponse_;
  /// One for each tally.
  std::vector<Probe> probes_;
};

} // namespace devs::trace
