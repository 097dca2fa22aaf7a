#pragma once

#include <QString>

#include <string>

namespace devs::gui {

class Document;

/// Draws a coupled type or a state diagram in the light colours, as SVG, PDF or PNG according to the suffix of `path`.
/// It needs a QGuiApplication but no display. On failure it throws std::runtime_error and leaves any file at `path` as
/// it was.
void exportDiagram(const Document& document, const std::string& type, const QString& path);

} // namespace devs::gui
