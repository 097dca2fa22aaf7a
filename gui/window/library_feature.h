#pragma once

#include <string>

class QMenu;

namespace devs::gui {

class Workbench;

/// Asks which library, if there are several.
void saveToLibrary(Workbench& workbench, const std::string& type);
/// For a palette entry, whose `reference` must outlive the menu.
void addSavedTypeCommands(Workbench& workbench, QMenu& menu, const std::string& reference);

} // namespace devs::gui
