#include "scripting/script_panel.h"

#include "document/document.h"
#include "editing/diagram_edits.h"
#include "editing/types.h"
#include "model/diagram_code.h"
#include "scripting/code_editor.h"
#include "scripting/find_bar.h"
#include "scripting/status_line.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QToolButton>

namespace devs::gui {

namespace {

QWidget* makeInvitation(const QList<QAction*>& creators) {
  auto* page = new QWidget;
  auto* layout = new QVBoxLayout(page);
  auto* text = new QLabel(ScriptPanel::tr("This model has no scripted atomic yet.\nStart one from a working example:"));
  text->setAlignment(Qt::AlignCenter);
  layout->addStretch();
  layout->addWidget(text);
  for (QAction* creator : creators) {
    auto* button = new QPushButton(creator->iconText());
    button->setToolTip(creator->toolTip());
    button->setMinimumWidth(220);
    QObject::connect(button, &QPushButton::clicked, creator, &QAction::trigger);
    layout->addWidget(button, 0, Qt::AlignHCenter);
  }
  layout->addStretch(2);
  return page;
}

/// The panel shows the type and the line itself.
QString withoutPlace(const model::Fault& fault) {
  const QString type = "type '" + QString::fromStdString(fault.type) + "'";
  return QString::fromStdString(fault.message)
      .remove(type + ", line " + QString::number(fault.line) + ": ")
      .remove(type + ": ");
}

} // namespace

ScriptPanel::ScriptPanel(Document& document, const QList<QAction*>& creators, const QList<QAction*>& tools)
    : document_(document), pages_(new QStackedWidget) {
  pages_->addWidget(makeInvitation(creators));
  pages_->addWidget(makeEditorPage(tools));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(pages_);

  connect(types_, &QComboBox::textActivated, this, [this](const QString& type) { showType(type.toStdString()); });
  connect(editor_, &CodeEditor::edited, this, &ScriptPanel::commit);
  connect(status_, &StatusLine::lineRequested, this, &ScriptPanel::edit);
  connect(&document, &Document::checked, this, &ScriptPanel::showFaults);
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.outdatesRun) {
      runFault_.reset();
    }
    followDocument();
  });
  connect(&document, &Document::wasReset, this, [this] {
    type_.clear();
    types_->clear();
    runFault_.reset();
    followDocument();
  });
  followDocument();
}

QWidget* ScriptPanel::makeEditorPage(const QList<QAction*>& tools) {
  types_ = new QComboBox;
  types_->setObjectName("scriptType");
  types_->setAccessibleName(tr("Scripted type"));
  types_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  types_->setMinimumContentsLength(12);
  uses_ = new QLabel;
  uses_->setObjectName("scriptUses");
  uses_->setForegroundRole(QPalette::PlaceholderText);
  uses_->setMinimumWidth(1);
  editor_ = new CodeEditor([this](std::size_t position) {
    const model::Type* type = document_.model().findType(type_);
    return type != nullptr && type->script ? complete(*type, position) : Completion();
  });
  editor_->setObjectName("scriptEditor");
  status_ = new StatusLine("scriptStatus");

  auto* header = new QHBoxLayout;
  header->setContentsMargins(6, 4, 6, 4);
  header->setSpacing(6);
  header->addWidget(types_);
  header->addWidget(uses_, 1);
  convert_ = new QPushButton(tr("Convert to Script"));
  convert_->setObjectName("convertToScript");
  convert_->setToolTip(tr("Keep this Lua, to edit it, in place of the diagram"));
  connect(convert_, &QPushButton::clicked, this, &ScriptPanel::convert);
  header->addWidget(convert_);
  rename_ = new QPushButton(tr("Rename…"));
  rename_->setObjectName("renameModule");
  connect(rename_, &QPushButton::clicked, this, &ScriptPanel::renameRequested);
  header->addWidget(rename_);
  for (QAction* tool : tools) {
    auto* button = new QToolButton;
    button->setDefaultAction(tool);
    button->setAutoRaise(true);
    header->addWidget(button);
  }
  auto* page = new QWidget;
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(header);
  layout->addWidget(new FindBar(*editor_));
  layout->addWidget(editor_, 1);
  layout->addWidget(status_);
  return page;
}

bool ScriptPanel::showType(const std::string& type) {
  const model::Type* found = document_.model().findType(type);
  if (found == nullptr || found->isCoupled()) {
    return false;
  }
  const std::string source = model::luaOf(document_.model(), *found);
  editor_->setReadOnly(false);
  if (type != type_) {
    type_ = type;
    ++burst_;
    editor_->setSource(source);
    showFaults();
  }
  editor_->updateSource(source);
  editor_->setReadOnly(found->isDiagram());
  convert_->setVisible(found->isDiagram());
  rename_->setVisible(found->isModule());
  types_->setCurrentText(QString::fromStdString(type));
  const std::size_t uses = useCount(document_.model(), type);
  const QString user = found->isModule() ? tr("type") : tr("component");
  const QString used = uses == 1 ? tr("Used by 1 %1").arg(user) : tr("Used by %1 %2s").arg(uses).arg(user);
  uses_->setText(uses == 0 ? tr("Not used") : used);
  return true;
}

void ScriptPanel::convert() {
  try {
    document_.edit(tr("Convert to Script"), [this](model::Model& model) { convertToScript(model, type_); });
  } catch (const EditError& error) {
    status_->showError(error.what());
  }
}

void ScriptPanel::edit(int line) {
  if (line > 0) {
    editor_->goToLine(line);
  }
  editor_->SendScintilla(CodeEditor::SCI_SETXOFFSET, 0);
  editor_->setFocus();
}

void ScriptPanel::setRunFault(std::optional<model::Fault> fault) {
  if (fault || runFault_) {
    runFault_ = std::move(fault);
    showFaults();
  }
}

void ScriptPanel::followDocument() {
  QStringList names;
  for (const model::Type& type : document_.model().types) {
    if (!type.isCoupled()) {
      names << QString::fromStdString(type.name);
    }
  }
  const int position = types_->currentIndex();
  bool sameNames = names.size() == types_->count();
  for (int index = 0; sameNames && index < names.size(); ++index) {
    sameNames = names[index] == types_->itemText(index);
  }
  if (!sameNames) {
    types_->clear();
    types_->addItems(names);
  }
  pages_->setCurrentIndex(names.isEmpty() ? 0 : 1);
  if (names.isEmpty()) {
    type_.clear();
  } else if (!showType(type_)) {
    // A renamed type keeps its position.
    showType(names[std::clamp<qsizetype>(position, 0, names.size() - 1)].toStdString());
  }
}

void ScriptPanel::commit(bool continues) {
  burst_ += continues ? 0 : 1;
  document_.editType(
      type_, tr("Edit Script"),
      [this](model::Type& type) { type.script = type.script ? std::optional(editor_->source()) : std::nullopt; },
      "script " + QString::number(burst_));
}

void ScriptPanel::showFaults() {
  std::vector<const model::Fault*> faults;
  for (const model::Fault& fault : document_.faults()) {
    if (fault.type == type_ && !type_.empty() && fault.severity == model::Fault::Severity::Error) {
      faults.push_back(&fault);
    }
  }
  if (runFault_ && runFault_->type == type_) {
    faults.push_back(&*runFault_);
  }
  std::vector<int> lines;
  for (const model::Fault* fault : faults) {
    if (fault->line > 0) {
      lines.push_back(fault->line);
    }
  }
  editor_->markErrors(lines);
  if (faults.empty()) {
    status_->showSuccess(tr("No errors found"));
  } else {
    status_->showError(withoutPlace(*faults.front()), faults.front()->line);
  }
}

} // namespace devs::gui
