#include "window/new_type.h"

#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/names.h"
#include "window/workbench.h"

#include <QUndoStack>

namespace devs::gui {

std::optional<std::string> askNewTypeName(Workbench& workbench, const QString& title, const std::string& suggestion) {
  const model::Model& model = workbench.document().model();
  std::optional<QString> typed = QString::fromStdString(FreshNames::forTypes(model).take(suggestion));
  while ((typed = workbench.dialogs().askText(title, QObject::tr("Name of the new type:"), *typed))) {
    std::string name = typed->trimmed().toStdString();
    if (!model::isName(name)) {
      workbench.dialogs().showError(title, QObject::tr("A name cannot be empty, or contain '/' or '.'."));
    } else if (model.findType(name) != nullptr) {
      workbench.dialogs().showError(title, QObject::tr("The model already has a type '%1'.").arg(typed->trimmed()));
    } else {
      return name;
    }
  }
  return std::nullopt;
}

void addTypeWithComponent(Workbench& workbench, const QString& label, const model::Type& type) {
  Document& document = workbench.document();
  document.undoStack().beginMacro(label);
  document.edit(label, [&](model::Model& model) { model.types.push_back(type); });
  workbench.focus().requestComponent(type.name);
  document.undoStack().endMacro();
}

} // namespace devs::gui
