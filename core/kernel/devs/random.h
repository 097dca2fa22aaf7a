#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string_view>

namespace devs {

/// An atomic's own stream of random bits: PCG's XSL RR 128/64 generator (O'Neill, 2014).
class Random {
public:
  using result_type = std::uint64_t; // NOLINT(readability-identifier-naming): the standard's name

  /// `stream` is a path, hashed name by name with `substream`.
  explicit Random(std::uint64_t seed = 1, std::uint64_t replication = 0, std::uint64_t stream = 0);
  static std::uint64_t substream(std::uint64_t parent, std::string_view name);

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()() {
    constexpr State multiplier = State{0x2360ed051fc65da4} << 64 | 0x4385df649fccf645;
    constexpr State increment = State{0x5851f42d4c957f2d} << 64 | 0x14057b7ef767814f;
    const State next = (State{high_} << 64 | low_) * multiplier + increment;
    low_ = static_cast<std::uint64_t>(next);
    high_ = static_cast<std::uint64_t>(next >> 64);
    return std::rotr(high_ ^ low_, static_cast<int>(high_ >> 58));
  }

  /// Uniform on [0, 1).
  double unit() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

private:
  using State = __uint128_t;
  /// In halves, which a compiler does not move through a vector register.
  std::uint64_t low_;
  std::uint64_t high_;
};

} // namespace devs
