#pragma once

#include <string>

namespace devs::gui {

class Document;

/// The formal specification, as Markdown, of one of the document's types and then of each type within it.
/// It runs no Lua, and the model may have faults.
std::string specification(const Document& document, const std::string& type);

} // namespace devs::gui
