#pragma once

#include <QString>

#include <optional>
#include <string>

namespace devs::gui {

class Workbench;

/// Asks until the name is one that a new type can have, starting from a free one like `suggestion`.
std::optional<std::string> askNewTypeName(Workbench& workbench, const QString& title, const std::string& suggestion);

} // namespace devs::gui
