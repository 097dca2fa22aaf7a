#pragma once

#include "canvas/picker.h"

#include <string>

namespace devs::gui::canvas {

class Editor;

/// Gives the selected components a type of the catalog, in one undo step. If it is a library's version of the type that
/// they have, the model's copy is updated instead.
void retypeSelection(Editor& editor, const std::string& type);
Picker::Search replacementSearch(Editor& editor);

} // namespace devs::gui::canvas
