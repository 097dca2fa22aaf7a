#include "canvas/dropped_file.h"

#include "canvas/commands.h"
#include "document/document.h"
#include "editing/block_file.h"

#include <QFileInfo>
#include <QMimeData>
#include <QUrl>

namespace devs::gui::canvas {
namespace {

QFileInfo draggedFile(const QMimeData& dragged) { return QFileInfo(dragged.urls().value(0).toLocalFile()); }

} // namespace

AtomicTypePtr typeForFile(const Document& document, const QMimeData& dragged) {
  const std::string suffix = '.' + draggedFile(dragged).suffix().toLower().toStdString();
  const std::vector<AtomicTypePtr>& types = document.library()->types();
  const auto found =
      std::ranges::find_if(types, [&](const AtomicTypePtr& type) { return type->info().fileSuffix == suffix; });
  return found != types.end() ? *found : nullptr;
}

void addFileNode(Editor& editor, const QMimeData& dragged, QPointF at) {
  const AtomicTypePtr type = typeForFile(editor.document(), dragged);
  try {
    const Attachment start{.parameters = adoptFile(*type, draggedFile(dragged).filePath(), editor.document().folder())};
    addNode(editor, type->info().name, at, start);
  } catch (const std::invalid_argument& error) {
    editor.notify(Editor::tr("The block was not added: %1.").arg(error.what()));
  }
}

} // namespace devs::gui::canvas
