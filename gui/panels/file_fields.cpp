#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/block_file.h"
#include "panels/form.h"
#include "panels/inspector.h"
#include "panels/inspector_fields.h"

#include <QPushButton>

namespace devs::gui {
namespace {

void chooseBlockFile(Inspector& inspector, const AtomicType& type) {
  const QString title = Inspector::tr("Choose File");
  const ComponentEditor edit = componentEditor(inspector);
  const QString path = inspector.dialogs().openFile(title, '*' + QString::fromStdString(type.info().fileSuffix));
  if (path.isEmpty()) {
    return;
  }
  try {
    const std::vector<model::Parameter> parameters = adoptFile(type, path, inspector.document().folder());
    edit(title, [&](model::Component& block) { block.parameters = parameters; });
  } catch (const std::invalid_argument& error) {
    inspector.dialogs().showError(title, Inspector::tr("The file was not used: %1.").arg(error.what()));
  }
}

} // namespace

void addFileChooser(Inspector& inspector, Form& form) {
  const AtomicTypePtr type = inspector.document().library()->find(inspector.focus().selectedComponent()->type);
  if (type == nullptr || type->info().fileSuffix.empty()) {
    return;
  }
  auto* button = new QPushButton(Inspector::tr("Choose File…"));
  button->setObjectName("chooseBlockFile");
  button->setToolTip(Inspector::tr("Starts the block afresh, with that file's ports and parameters"));
  // Queued, as the form may be rebuilt while the dialog is open.
  QObject::connect(
      button, &QPushButton::clicked, &inspector,
      [&inspector, type] {
        if (inspector.focus().selectedComponent() != nullptr) {
          chooseBlockFile(inspector, *type);
        }
      },
      Qt::QueuedConnection);
  form.addWide(button);
}

} // namespace devs::gui
