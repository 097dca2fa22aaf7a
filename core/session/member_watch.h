#pragma once

#include "trace/probe.h"
#include "trace/selection.h"

namespace devs {

/// A variable of every member, as a grid or a network view asks for it.
struct MemberKey {
  std::string address{};
  bool withEdges = false;

  bool operator==(const MemberKey&) const = default;
};

/// That variable at one moment.
struct MemberView {
  /// Positions among the members, the lower first.
  using Edges = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

  MemberKey key{};
  /// Why there is nothing to show.
  std::string rejection{};
  ArrayShape shape{};
  std::shared_ptr<const std::vector<ComponentId>> atomics{};
  /// One for each of those. A continuous variable is given as its number.
  std::vector<Value> values{};
  std::shared_ptr<const Edges> edges{};
};
using MemberViewPtr = std::shared_ptr<const MemberView>;

class MemberWatch {
public:
  static constexpr std::size_t mostNodes = 10'000;
  static constexpr std::size_t mostEdges = 200'000;

  MemberWatch(const Network& network, MemberKey key);

  /// `time` must not be after the next step.
  MemberViewPtr describe(const Simulator& simulator, Ticks time);

private:
  [[nodiscard]] bool mayReuseLast(const Simulator& simulator) const;
  void findMembers(const Simulator& simulator);

  /// All but the values.
  MemberView members_;
  trace::Selection selection_;
  trace::Probe probe_;
  MemberViewPtr last_;
  Moment lastMoment_;
  bool sawCurve_ = false;
};

} // namespace devs
