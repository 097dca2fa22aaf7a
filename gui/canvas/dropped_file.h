#pragma once

#include "canvas/editor.h"

class QMimeData;

namespace devs::gui::canvas {

/// The type of block that the dragged file would make, such as an FMU's. Null if there is none.
AtomicTypePtr typeForFile(const Document& document, const QMimeData& dragged);
/// Adds that block. A file from elsewhere is first copied into the model's folder.
void addFileNode(Editor& editor, const QMimeData& dragged, QPointF at);

} // namespace devs::gui::canvas
