#pragma once

#include "model/model.h"
#include "theme/theme.h"

#include <QHash>

namespace devs::gui {

/// Colours members by a variable: numbers on a scale, and anything else by category. It only ever adds to what it has
/// seen, so a colour means the same at every moment.
class MemberColours {
public:
  static constexpr qsizetype mostCategories = 10;

  /// The axis's limits, if it has any, fix those of the scale.
  explicit MemberColours(const model::Axis& axis) : minimum_(axis.minimum), maximum_(axis.maximum) {}

  void learn(std::span<const Value> values);
  /// For another run. Categories keep their colours, unless there were too many.
  void forgetRange();
  [[nodiscard]] QRgb of(const Value& value, Scheme scheme) const;

  /// Each with a value that has its colour.
  [[nodiscard]] const std::vector<std::pair<QString, Value>>& categories() const { return categories_; }
  [[nodiscard]] bool hasOtherCategories() const { return hasOthers_; }
  /// Empty if there is no number.
  [[nodiscard]] std::optional<std::pair<double, double>> range() const;
  /// `share` is from 0 to 1. Its lightness rises steadily, so it reads the same to the colour-blind and in grey.
  static QRgb onScale(double share);

private:
  std::optional<double> minimum_;
  std::optional<double> maximum_;
  double least_ = std::numeric_limits<double>::infinity();
  double greatest_ = -std::numeric_limits<double>::infinity();
  std::vector<std::pair<QString, Value>> categories_;
  bool hasOthers_ = false;
};

} // namespace devs::gui
