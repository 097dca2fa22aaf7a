#pragma once

#include <string>
#include <string_view>

namespace devs::model {

/// The parts of a response, as views into its text: "late=/exit.out:share where wait > 5 by kind in ['a', 'b']", or a
/// name and a formula of those before it, as "cost=9 * servers + line". A part that is not there is empty.
struct ResponseText {
  explicit ResponseText(std::string_view text);

  /// The address and the statistic, with the colon between them.
  [[nodiscard]] std::string_view measure() const {
    return {address.begin(), statistic.empty() ? address.end() : statistic.end()};
  }

  std::string_view name;
  std::string_view formula;
  std::string_view address;
  /// Or the label of one of a block's results.
  std::string_view statistic;
  std::string_view condition;
  /// For a share, what it is a share of, as in "where wait < 5 among kind == 1".
  std::string_view among;
  std::string_view key;
  std::string_view groups;
};

/// The parts of "line < 2", as views into its text. With no comparison, all of it is `left`.
struct ConstraintText {
  explicit ConstraintText(std::string_view text);

  std::string_view left;
  /// "<", "<=", ">" or ">=".
  std::string_view relation;
  std::string_view right;
};

} // namespace devs::model
