#include "layouts.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <unordered_map>

namespace devs {
namespace detail {
namespace {

constinit std::array<Layout, mostLayouts> layouts{};

bool hasKeysOf(LayoutId id, std::span<const Field> fields) {
  return id != noLayout && std::ranges::equal(layouts[id].keys, fields, {}, &FieldKey::name, &Field::name);
}

/// Never destroyed, as values may outlive every static object.
class LayoutRegistry {
public:
  static LayoutRegistry& instance() {
    static auto* const registry = new LayoutRegistry;
    return *registry;
  }

  LayoutId find(std::span<const Field> fields, std::size_t hash, Asker asker) {
    const std::scoped_lock lock(mutex_);
    const auto [first, last] = byHash_.equal_range(hash);
    const auto found = std::find_if(first, last, [&](const auto& entry) { return hasKeysOf(entry.second, fields); });
    if (found != last) {
      return found->second;
    }
    const std::size_t most = asker == Asker::Block ? mostLayouts : mostLayouts / 2;
    return keys_.size() < most ? add(fields, hash) : noLayout;
  }

  NameInLayouts& name(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, isNew] = names_.try_emplace(std::string(text));
    if (isNew) {
      entry->second.text = text;
    }
    return entry->second;
  }

  static std::size_t hashOf(std::span<const Field> fields) {
    std::size_t hash = 0;
    for (const Field& field : fields) {
      hash = 31 * hash + std::hash<std::string>()(field.name);
    }
    return hash;
  }

private:
  LayoutRegistry() {
    keys_.reserve(mostLayouts);
    keys_.resize(signalLayout);
    const std::array signal{Field{"signal", {}}};
    add(signal, hashOf(signal));
    std::fill_n(&layouts[signalLayout + 1], mostTermsInOneBlock, layouts[signalLayout]);
    keys_.resize(signalLayout + mostTermsInOneBlock + 1);
  }

  LayoutId add(std::span<const Field> fields, std::size_t hash) {
    const auto id = static_cast<LayoutId>(keys_.size());
    std::vector<FieldKey>& keys = keys_.emplace_back();
    for (const Field& field : fields) {
      keys.push_back({field.name});
      layouts[id].nameBytes += field.name.size();
    }
    layouts[id].keys = keys;
    byHash_.emplace(hash, id);
    return id;
  }

  std::mutex mutex_;
  std::vector<std::vector<FieldKey>> keys_;
  std::unordered_multimap<std::size_t, LayoutId> byHash_;
  std::map<std::string, NameInLayouts> names_;
};

// `signalLayout` is used without being asked for.
[[maybe_unused]] const LayoutRegistry& registryAtStart = LayoutRegistry::instance();

} // namespace

const Layout& layoutOf(LayoutId id) { return layouts[id]; }

LayoutId layoutFor(std::span<const Field> fields, Asker asker) {
  constexpr std::size_t longestName = 100;
  const auto isRare = [](const Field& field) { return field.integerKey || field.name.size() > longestName; };
  if (fields.size() > mostKeysInALayout || std::ranges::any_of(fields, isRare)) {
    return noLayout;
  }
  // It spares the threads of an experiment from waiting for each other.
  thread_local std::array<LayoutId, 256> recent{};
  const std::size_t hash = LayoutRegistry::hashOf(fields);
  LayoutId& id = recent[hash % recent.size()];
  if (!hasKeysOf(id, fields)) {
    id = LayoutRegistry::instance().find(fields, hash, asker);
  }
  return id;
}

} // namespace detail

FieldName::FieldName(std::string_view text) : known_(&detail::LayoutRegistry::instance().name(text)) {}

} // namespace devs
