#include "plots/member_colours.h"

#include "plots/decoration.h"

#include <cmath>

namespace devs::gui {

void MemberColours::learn(std::span<const Value> values) {
  for (const Value& value : values) {
    if (value.isNumber()) {
      const double number = value.number();
      least_ = std::isfinite(number) ? std::min(least_, number) : least_;
      greatest_ = std::isfinite(number) ? std::max(greatest_, number) : greatest_;
    } else if (value.kind() == Value::Kind::Boolean && categories_.empty()) {
      categories_ = {{QStringLiteral("false"), false}, {QStringLiteral("true"), true}};
    } else if (!value.isNone() && std::ranges::count(categories_, value, &std::pair<QString, Value>::second) == 0) {
      if (std::ssize(categories_) < mostCategories) {
        categories_.emplace_back(QString::fromStdString(toText(value)).left(60), value);
      } else {
        hasOthers_ = true;
      }
    }
  }
}

void MemberColours::forgetRange() {
  least_ = std::numeric_limits<double>::infinity();
  greatest_ = -least_;
  if (std::exchange(hasOthers_, false)) {
    categories_.clear();
  }
}

std::optional<std::pair<double, double>> MemberColours::range() const {
  return least_ <= greatest_ ? std::optional(std::pair(minimum_.value_or(least_), maximum_.value_or(greatest_)))
                             : std::nullopt;
}

QRgb MemberColours::onScale(double share) {
  // Five points of viridis, by Smith and van der Walt.
  constexpr std::array<QRgb, 5> stops{0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725};
  const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  const auto mixed = [&](int (*channel)(QRgb)) {
    return static_cast<int>(
        std::lerp(channel(stops.at(below)), channel(stops.at(below + 1)), place - static_cast<double>(below)));
  };
  return qRgb(mixed(qRed), mixed(qGreen), mixed(qBlue));
}

QRgb MemberColours::of(const Value& value, Scheme scheme) const {
  if (value.isNumber() && !std::isnan(value.number()) && range()) {
    const auto [low, high] = *range();
    return onScale(high > low ? (value.number() - low) / (high - low) : 0);
  }
  if (value.kind() == Value::Kind::Boolean) {
    return (value.boolean() ? seriesColor(0, scheme) : color(Role::Selection, scheme)).rgb();
  }
  const auto category = std::ranges::find(categories_, value, &std::pair<QString, Value>::second);
  if (category == categories_.end()) {
    return color(value.isNone() ? Role::Surface : Role::Wire, scheme).rgb();
  }
  return stateColor(category->first, static_cast<int>(category - categories_.begin()), scheme).rgb();
}

} // namespace devs::gui
