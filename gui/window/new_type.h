#pragma once

#include "model/model.h"

#include <QString>

#include <optional>
#include <string>

namespace devs::gui {

class Workbench;

/// Asks until the name is one that a new type can have, starting from a free one like `suggestion`.
std::optional<std::string> askNewTypeName(Workbench& workbench, const QString& title, const std::string& suggestion);
/// One undo step, which leaves the new component selected.
void addTypeWithComponent(Workbench& workbench, const QString& label, const model::Type& type);

} // namespace devs::gui
