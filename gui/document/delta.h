#pragma once

#include "document/change.h"

#include <array>
#include <optional>
#include <utility>

namespace devs::gui {

/// The difference between two models, holding only what differs. It turns either into the other.
class Delta {
public:
  enum Version : std::uint8_t { Before, After };

  /// Leaves both models as they were. They are not const because their long lists are set aside while the rest is
  /// copied.
  Delta(model::Model& before, model::Model& after);

  [[nodiscard]] bool empty() const;
  [[nodiscard]] bool isOfBreakpointsAlone() const;
  /// `model` must equal the other version.
  void turnInto(Version target, model::Model& model) const;
  [[nodiscard]] Change describe(Version target) const;

  /// For each version, the items that the other lacks, with their indices in ascending order.
  template <class Item> using Items = std::array<std::vector<std::pair<std::size_t, Item>>, 2>;

private:
  struct Within {
    std::string name{};
    std::array<std::size_t, 2> index{};
    /// The type without its components, couplings and notes, if that much differs.
    std::optional<std::array<model::Type, 2>> head{};
    Items<model::Component> components{};
    Items<model::Coupling> couplings{};
    Items<model::Note> notes{};
  };

  /// The model without its types, if that much differs.
  std::optional<std::array<model::Model, 2>> head_;
  Items<model::Type> types_;
  std::vector<Within> within_;
};

} // namespace devs::gui
