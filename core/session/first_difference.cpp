#include "session/first_difference.h"

#include "session/counterparts.h"
#include "session/history.h"

#include <algorithm>

namespace devs {
namespace {

/// One of two runs, with the rows of its latest round.
class ComparedRun {
public:
  struct Row {
    [[nodiscard]] auto key() const { return std::tie(identity, event, name); }

    /// The same for a component and its counterpart.
    std::uint64_t identity;
    ComponentId model;
    trace::Event event;
    std::string_view name;
    Value value;
    bool differs = true;
  };

  ComparedRun(Simulator& simulator, std::function<std::uint64_t(ComponentId)> identityOf)
      : simulator_(simulator), identityOf_(std::move(identityOf)), observer_([this](const trace::Row& row) {
          rows.push_back({identityOf_(row.model), row.model, row.event, row.name, row.value});
        }) {
    observer_.attach(simulator);
  }
  ComparedRun(const ComparedRun&) = delete;
  ComparedRun& operator=(const ComparedRun&) = delete;
  ~ComparedRun() { simulator_.forget(observer_); }

  [[nodiscard]] Moment next() const { return simulator_.finished() ? endOfStep(never) : nextRound(simulator_); }

  /// Runs its next round, if that is at `moment`.
  void runAt(Moment moment) {
    rows.clear();
    try {
      if (next() == moment) {
        simulator_.round();
      }
    } catch (const RunError& error) {
      failure = error.what();
    }
  }

  [[nodiscard]] Difference::Side side() const {
    constexpr std::size_t mostRows = 500;
    std::vector<Row> shown = rows;
    std::ranges::stable_partition(shown, &Row::differs);
    Difference::Side side{.failure = failure};
    for (const Row& row : std::span(shown).first(std::min(shown.size(), mostRows))) {
      side.rows.push_back(
          {simulator_.network().path(row.model), row.event, std::string(row.name), row.value, row.differs});
    }
    if (rows.empty() && !simulator_.finished()) {
      side.next = next();
    }
    return side;
  }

  std::vector<Row> rows;
  std::string failure;

private:
  Simulator& simulator_;
  std::function<std::uint64_t(ComponentId)> identityOf_;
  trace::RowObserver observer_;
};

/// Pairs off the rows that both have, and returns whether that is all.
bool matchRows(std::vector<ComparedRun::Row>& ones, std::vector<ComparedRun::Row>& others) {
  using Row = ComparedRun::Row;
  const auto areSame = [](const Row& one, const Row& other) {
    return one.key() == other.key() && one.value == other.value;
  };
  if (std::ranges::equal(ones, others, areSame)) {
    return true;
  }
  // The order of one port's messages matters, and no other.
  const auto sorted = [](std::vector<Row>& rows) {
    std::vector<Row*> pointers(rows.size());
    std::ranges::transform(rows, pointers.begin(), [](Row& row) { return &row; });
    std::ranges::stable_sort(pointers, {}, &Row::key);
    return pointers;
  };
  const std::vector<Row*> left = sorted(ones);
  const std::vector<Row*> right = sorted(others);
  for (auto one = left.begin(), other = right.begin(); one != left.end() && other != right.end();) {
    if ((*one)->key() < (*other)->key()) {
      ++one;
    } else if ((*other)->key() < (*one)->key()) {
      ++other;
    } else {
      (*one)->differs = !areSame(**one, **other);
      (*other)->differs = (*one)->differs;
      ++one;
      ++other;
    }
  }
  return std::ranges::none_of(ones, &Row::differs) && std::ranges::none_of(others, &Row::differs);
}

} // namespace

std::optional<Difference> firstDifference(Simulator& one, Simulator& other, Moment end,
                                          const std::function<void(Ticks)>& progress) {
  if (one.network().resolution() != other.network().resolution()) {
    throw std::invalid_argument("The two runs have different resolutions, so their rounds cannot be compared.");
  }
  const Counterparts counterparts(other.network(), one.network());
  const auto counterpartOf = [&](ComponentId id) -> std::uint64_t {
    const std::optional<ComponentId> found = counterparts.of(id);
    return found ? *found : (std::uint64_t{1} << 32) + id;
  };
  std::vector<std::uint64_t> known(other.network().componentCount());
  for (ComponentId id = 0; id < known.size(); ++id) {
    known[id] = counterpartOf(id);
  }
  ComparedRun left(one, [](ComponentId id) { return id; });
  ComparedRun right(other, [&](ComponentId id) { return id < known.size() ? known[id] : counterpartOf(id); });
  std::optional<Difference> atStart;
  if (!matchRows(left.rows, right.rows)) {
    atStart = {.sides = {left.side(), right.side()}};
  }

  end = std::min({end, endOfStep(one.options().until), endOfStep(other.options().until), endOfStep(tooFar - 1)});
  constexpr std::uint64_t roundsBetweenReports = 256;
  for (std::uint64_t count = 1;; ++count) {
    const Moment moment = std::min(left.next(), right.next());
    if (moment > end) {
      return atStart;
    }
    left.runAt(moment);
    right.runAt(moment);
    if (!matchRows(left.rows, right.rows) || left.failure != right.failure) {
      return Difference{moment, {left.side(), right.side()}};
    }
    if (count % roundsBetweenReports == 0) {
      progress(moment.time);
    }
  }
}

} // namespace devs
