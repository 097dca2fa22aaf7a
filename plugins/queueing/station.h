#pragma once

#include "general_station.h"

#include <variant>

namespace devs::queueing {

/// The block, which runs as the simplest kind of station that fits.
class Station {
  /// The three kinds are compiled apart, so that each pays nothing for the next.
  template <class Self, class Action> static auto either(Self& self, Action action) {
    if (auto* simple = std::get_if<0>(&self.kind_)) [[likely]] {
      return action(*simple);
    }
    return asGeneral(self, action);
  }
  template <class Self, class Action> [[gnu::noinline, gnu::flatten]] static auto asGeneral(Self& self, Action action) {
    if (auto* plain = std::get_if<1>(&self.kind_)) {
      return action(*plain);
    }
    return asStaffed(self, action);
  }
  template <class Self, class Action> [[gnu::noinline]] static auto asStaffed(Self& self, Action action) {
    return action(*std::get_if<2>(&self.kind_));
  }

public:
  static constexpr bool inlinesAll = true;

  static void describe(Block<Station>& block);
  static void check(const Parameters& parameters);
  explicit Station(const Setup& setup);

  [[nodiscard]] Ticks ta(const Environment& environment) const;
  void internal(Context& context);
  void external(Context& context, Ticks elapsed, const Bag& bag);
  [[nodiscard]] std::size_t bytes() const {
    return either(*this, [](const auto& station) { return station.bytes(); });
  }
  [[nodiscard]] Value contents() const {
    return either(*this, [](const auto& station) { return station.contents(); });
  }

private:
  using Kinds = std::variant<SimpleStation, StationWith<Servers>, StationWith<StaffedServers>>;

  static std::vector<ParameterSpec> parameterSpecs();
  static void showState(Block<Station>& block);
  static Kinds kindFor(const Setup& setup);
  void receive(Context& context, const Bag& bag);
  void becomeGeneral(const Environment& environment);

  void updateCounts(const SimpleStation& station);
  template <class ServerKind> void updateCounts(const StationWith<ServerKind>& station);

  Kinds kind_;
  /// The variables that results sample after every transition.
  std::int64_t waiting_ = 0;
  std::int64_t busy_ = 0;
  std::int64_t blocked_ = 0;
  std::int64_t jobs_ = 0;
  /// Only at these can any of the others change, but for the arrivals and departures.
  std::int64_t generalTransitions_ = 0;
};

} // namespace devs::queueing
