#include "document/document.h"
#include "window/features.h"
#include "window/workbench.h"

#include <QAction>
#include <QToolBar>
#include <QUndoStack>

namespace devs::gui {

void addUndo(Workbench& workbench) {
  QUndoStack& stack = workbench.document().undoStack();
  QAction* undo = workbench.addAction(Menu::Edit, "undo", Document::tr("&Undo"), QKeySequence::Undo, "undo");
  QAction* redo =
      workbench.addAction(Menu::Edit, "redo", Document::tr("&Redo"), Qt::CTRL | Qt::SHIFT | Qt::Key_Z, "redo");
  redo->setShortcuts({redo->shortcut(), Qt::CTRL | Qt::Key_Y});
  QObject::connect(undo, &QAction::triggered, &stack, &QUndoStack::undo);
  QObject::connect(redo, &QAction::triggered, &stack, &QUndoStack::redo);

  const auto follow = [&stack, undo, redo] {
    undo->setEnabled(stack.canUndo());
    redo->setEnabled(stack.canRedo());
    undo->setText(Document::tr("&Undo %1").arg(stack.undoText().replace('&', "&&")));
    redo->setText(Document::tr("&Redo %1").arg(stack.redoText().replace('&', "&&")));
  };
  QObject::connect(&stack, &QUndoStack::indexChanged, undo, follow);
  follow();
  workbench.toolBar().addSeparator();
  workbench.toolBar().addActions({undo, redo});
}

} // namespace devs::gui
