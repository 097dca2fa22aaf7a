#pragma once

#include <QByteArray>

#include <functional>
#include <string>

namespace devs::gui {

class Document;

/// A state diagram as SVG, by its type's name.
using PictureOf = std::function<QByteArray(const std::string&)>;

/// The formal specification, as Markdown, of one of the document's types and then of each type within it.
/// It runs no Lua, and the model may have faults.
std::string specification(const Document& document, const std::string& type, const PictureOf& pictureOf = {});

} // namespace devs::gui
