#include "canvas/export.h"

#include "canvas/editor.h"
#include "document/document.h"
#include "theme/picture.h"

#include <QPainter>

#include <stdexcept>

namespace devs::gui {

void exportDiagram(const Document& document, const std::string& type, const QString& path) {
  const model::Type* drawn = document.model().findType(type);
  if (!drawn || drawn->script) {
    throw std::runtime_error("the model has no coupled type or state diagram '" + type + "' to draw");
  }
  const canvas::Diagram diagram = canvas::diagramOf(document, *drawn);
  const QRect area = diagram.bounds().toAlignedRect().adjusted(-16, -16, 16, 16);
  writePicture(path, {.size = area.size(), .title = QString::fromStdString(type)},
               [&](QPaintDevice& device, double scale) {
                 QPainter painter(&device);
                 painter.scale(scale, scale);
                 painter.translate(-area.topLeft());
                 painter.fillRect(area, Qt::white);
                 canvas::paintDiagram(painter, diagram, {}, {.scheme = Scheme::Light, .visible = area});
               });
}

} // namespace devs::gui
