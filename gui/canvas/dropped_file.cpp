#include "canvas/dropped_file.h"

#include "canvas/commands.h"
#include "document/document.h"
#include "model/binding.h"
#include "model/tables.h"

#include <QDir>
#include <QMimeData>
#include <QUrl>

namespace devs::gui::canvas {
namespace {

QFileInfo draggedFile(const QMimeData& dragged) { return QFileInfo(dragged.urls().value(0).toLocalFile()); }

Value boundFile(const AtomicType& type, const std::string& name, const QString& folder) {
  return model::bindParameter(type.info().parameters.front(), name, {.folder = folder.toStdString()}, std::nullopt);
}

/// Its name in that folder. No other file is replaced.
std::string bringInto(const QString& folder, const QFileInfo& file, const std::string& digest) {
  if (std::string name = model::nameWithinFolder(file.filePath().toStdString(), folder.toStdString()); !name.empty()) {
    return name;
  }
  QString name = file.fileName();
  for (int number = 2; QFileInfo::exists(QDir(folder).filePath(name)); ++number) {
    if (model::identifyFile(name.toStdString(), folder.toStdString()).digest == digest) {
      return name.toStdString();
    }
    name = QString("%1-%2.%3").arg(file.completeBaseName(), QString::number(number), file.suffix());
  }
  if (QFile original(file.filePath()); !original.copy(QDir(folder).filePath(name))) {
    throw std::invalid_argument("it cannot be copied beside the model: " + original.errorString().toStdString());
  }
  return name.toStdString();
}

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
  const QFileInfo file(draggedFile(dragged).canonicalFilePath());
  const QString folder = editor.document().folder();
  if (folder.isEmpty()) {
    editor.notify(Editor::tr("Save the model first, as “%1” will be kept beside it.").arg(file.fileName()));
    return;
  }
  try {
    const Value bound = boundFile(*type, file.fileName().toStdString(), file.path());
    const std::vector<Field> suggested = type->info().parametersFromFile(bound);
    Attachment start{
        .parameters = {{type->info().parameters.front().name, bringInto(folder, file, bound.find("digest")->text())}}};
    for (const Field& parameter : suggested) {
      start.parameters.push_back({parameter.name, parameter.value});
    }
    addNode(editor, type->info().name, at, start);
  } catch (const std::invalid_argument& error) {
    editor.notify(Editor::tr("The block was not added: %1.").arg(error.what()));
  }
}

} // namespace devs::gui::canvas
