#pragma once

#include <devs/block.h>

namespace devs {

/// The binary interface that these headers describe. A plugin built for another is refused.
inline constexpr int pluginInterfaceVersion = 5;

/// The types that one plugin offers.
struct Plugin {
  std::string library;
  std::vector<AtomicTypePtr> types{};

  /// Offers the native atomic `T` as "library.name".
  template <class T> void add(const std::string& name) { types.push_back(makeType<T>(library + "." + name)); }
};

} // namespace devs

/// Heads the one function of a plugin that lists its types:
///
///     DEVS_PLUGIN(mylibrary, plugin) { plugin.add<Counter>("Counter"); }
// NOLINTBEGIN(bugprone-macro-parentheses): the second argument is a declarator
#define DEVS_PLUGIN(libraryName, pluginName)                                                                           \
  static void devsListTypes(devs::Plugin&);                                                                            \
  extern "C" [[gnu::visibility("default")]] int devsPluginInterfaceVersion() { return devs::pluginInterfaceVersion; }  \
  extern "C" [[gnu::visibility("default")]] void devsDescribePlugin(devs::Plugin& described) {                         \
    described.library = #libraryName;                                                                                  \
    devsListTypes(described);                                                                                          \
  }                                                                                                                    \
  static void devsListTypes(devs::Plugin& pluginName)
// NOLINTEND(bugprone-macro-parentheses)
