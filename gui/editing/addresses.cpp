#include "editing/addresses.h"

#include <algorithm>

namespace devs::gui {

namespace {

class AddressEditor {
public:
  AddressEditor(const model::Model& model, const std::function<bool(Address&)>& edit) : model_(model), edit_(edit) {}

  /// Returns false if `text` is to be removed.
  bool apply(std::string& text, Address address, const char* what) {
    const std::size_t suffix = address.use == Address::Use::Response ? text.rfind(':')
                               : address.use == Address::Use::Sweep  ? text.find('=')
                                                                     : std::string::npos;
    // A response may start with its source, as in "state:/door.open:mean".
    const std::size_t colon = address.use == Address::Use::Response && !text.starts_with('/') ? text.find(':') : suffix;
    const std::size_t start = colon < suffix ? colon + 1 : 0;
    if (start > 0) {
      address.source = text.substr(0, colon);
    }
    const std::string_view target = std::string_view(text).substr(0, suffix).substr(start);
    const bool isRootParameter = !target.starts_with('/');
    if (isRootParameter && address.use != Address::Use::Sweep) {
      return true;
    }
    const std::size_t length =
        isRootParameter ? (address.name = target.substr(0, target.find('.'))).size() : read(target, address);
    follow(address);

    const Address before = address;
    if (!edit_(address)) {
      notices.push_back("The " + std::string(what) + " '" + text + "' was removed, as what it named is gone.");
      return false;
    }
    if (address.path != before.path || address.name != before.name) {
      text.replace(start, length, isRootParameter ? address.name : spell(address));
    }
    return true;
  }

  Notices notices;

private:
  /// Returns the length of the path and the name, which any fields follow.
  static std::size_t read(std::string_view target, Address& address) {
    const std::size_t dot = std::min(target.find('.'), target.size());
    for (std::size_t start = 1; start < dot;) {
      const std::size_t end = std::min(target.find('/', start), dot);
      address.path.emplace_back(target.substr(start, end - start));
      start = end + 1;
    }
    const std::size_t end = std::min(target.find('.', dot + 1), target.size());
    address.name = end > dot ? target.substr(dot + 1, end - dot - 1) : "";
    return end;
  }

  static std::string spell(const Address& address) {
    std::string text = address.path.empty() ? "/" : "";
    for (const std::string& step : address.path) {
      text += '/' + step;
    }
    return address.name.empty() ? text : text + '.' + address.name;
  }

  void follow(Address& address) const {
    const model::Type* type = address.types.emplace_back(model_.findType(model_.root));
    for (const std::string& step : address.path) {
      if (type != nullptr) {
        const auto component = std::ranges::find(type->components, step, &model::Component::name);
        type = component == type->components.end() ? nullptr : model_.findType(component->type);
      }
      address.types.push_back(type);
    }
  }

  const model::Model& model_;
  const std::function<bool(Address&)>& edit_;
};

/// Unlike std::erase_if, it lets `keep` change the items.
template <class Item> void keepIf(std::vector<Item>& items, const auto& keep) {
  std::vector<Item> kept;
  for (Item& item : items) {
    if (keep(item)) {
      kept.push_back(std::move(item));
    }
  }
  items = std::move(kept);
}

} // namespace

std::optional<std::size_t> Address::stepAt(const model::Type& owner, const std::string& component) const {
  for (std::size_t step = 0; step < path.size(); ++step) {
    if (types[step] == &owner && path[step] == component) {
      return step;
    }
  }
  return std::nullopt;
}

Notices editAddresses(model::Model& model, const std::function<bool(Address&)>& edit) {
  using Use = Address::Use;
  AddressEditor editor(model, edit);
  for (model::Plot& plot : model.plots) {
    keepIf(plot.series, [&](model::Series& series) {
      return editor.apply(series.address, {Use::Series, series.source}, "plotted series");
    });
  }
  keepIf(model.breakpoints, [&](model::Breakpoint& breakpoint) {
    return editor.apply(breakpoint.address, {Use::Breakpoint}, "breakpoint at");
  });
  keepIf(model.experiment.responses,
         [&](std::string& text) { return editor.apply(text, {Use::Response}, "response"); });
  keepIf(model.experiment.sweeps, [&](std::string& text) { return editor.apply(text, {Use::Sweep}, "sweep"); });
  return editor.notices;
}

} // namespace devs::gui
