#include "document/document.h"
#include "document/focus.h"
#include "editing/names.h"
#include "editing/rename.h"
#include "editing/types.h"
#include "panels/form.h"
#include "panels/inspector.h"
#include "panels/inspector_fields.h"
#include "parameters/parameter_editor.h"

#include "editing/lua_text.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>

namespace devs::gui {
namespace {

/// A type by its place in the model, which a rename leaves alone.
struct ShownType {
  Inspector& inspector;
  std::size_t index;

  const model::Type* operator->() const { return &inspector.document().model().types.at(index); }

  const model::Type& operator*() const { return *operator->(); }

  void edit(const QString& label, const std::function<void(model::Type&)>& function,
            const QString& mergeKey = {}) const {
    inspector.document().editType((*this)->name, label, function, mergeKey);
  }

  void editEverywhere(const QString& label, const std::function<Notices(model::Model&)>& function) const {
    QStringList sentences;
    inspector.document().edit(label, [&](model::Model& model) {
      std::ranges::transform(function(model), std::back_inserter(sentences), &QString::fromStdString);
    });
    if (!sentences.isEmpty()) {
      inspector.showNotice(sentences.join('\n'));
    }
  }

  [[nodiscard]] std::size_t count(Side side) const { return (*this)->portNames(side).size(); }
  [[nodiscard]] std::string nameAt(Side side, std::size_t row) const { return (*this)->portNames(side).at(row); }
};

struct ListKind {
  Side side;
  /// Starts the object names of the list's widgets.
  QString key;
  QString title;
  QString noun;
  const char* firstName;
};

QString describeUses(std::size_t uses) {
  switch (uses) {
  case 0:
    return Inspector::tr("Used by no component.");
  case 1:
    return Inspector::tr("Used by 1 component.");
  default:
    return Inspector::tr("Edits apply to all %1 components of this type.").arg(uses);
  }
}

void addUsage(const ShownType& type, Form& form) {
  Focus& focus = type.inspector.focus();
  QLabel* usage = makeLabel({}, "muted");
  usage->setObjectName("typeUsage");
  auto* unique = new QPushButton(Inspector::tr("Make Unique"));
  unique->setObjectName("makeUnique");
  unique->setToolTip(Inspector::tr("Give this component a copy of the type that no other uses"));
  form.addWide(sideBySide({usage, unique}));
  form.follow([type, &focus, usage, unique] {
    const model::Model& model = type.inspector.document().model();
    const std::size_t uses = useCount(model, type->name);
    usage->setText(type->name == model.root ? Inspector::tr("The root of the model.") : describeUses(uses));
    unique->setHidden(uses < 2 || (focus.selectedComponent() == nullptr && focus.path().size() < 2));
  });
  QObject::connect(unique, &QPushButton::clicked, unique, [type, &focus] {
    const std::string reopen = focus.selectedComponent() == nullptr ? focus.path() : "";
    if (!reopen.empty()) {
      focus.up();
    }
    type.inspector.document().edit(Inspector::tr("Make Unique"), [&](model::Model& model) {
      makeUnique(model, focus.typeName(), focus.selectedComponent()->id);
    });
    focus.open(reopen);
  });
}

/// Each change of its text is an edit of the document, so Undo and Redo are the window's.
class DescriptionField : public QPlainTextEdit {
protected:
  bool event(QEvent* event) override {
    if (event->type() == QEvent::ShortcutOverride) {
      const auto* key = static_cast<QKeyEvent*>(event);
      if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) {
        return false;
      }
    }
    return QPlainTextEdit::event(event);
  }
};

void addDescription(const ShownType& type, Form& form) {
  auto* field = new DescriptionField;
  field->setUndoRedoEnabled(false);
  field->setObjectName("typeDescription");
  field->setTabChangesFocus(true);
  field->setFixedHeight(field->fontMetrics().lineSpacing() * 4 + 12);
  form.addRow(Inspector::tr("Description"), field, {}, nullptr, true);
  form.follow([type, field] {
    if (const QString text = QString::fromStdString(type->description); text != field->toPlainText()) {
      const QSignalBlocker blocker(field);
      field->setPlainText(text);
    }
  });
  QObject::connect(field, &QPlainTextEdit::textChanged, field, [type, field] {
    type.edit(
        Inspector::tr("Edit Description"),
        [&](model::Type& draft) { draft.description = field->toPlainText().toStdString(); },
        QString("description %1").arg(type.index));
  });
}

void addBehaviour(const ShownType& type, Form& form) {
  QComboBox* choices = form.addChoice(
      "typeConfluence", Inspector::tr("Confluence"), confluenceChoices(Inspector::tr("default")),
      [type] { return choiceOf(type->confluence); },
      [type](int choice) {
        type.edit(Inspector::tr("Set Confluence"),
                  [&](model::Type& draft) { draft.confluence = confluenceOf(choice); });
      },
      Inspector::tr("What happens when input arrives just as the deadline falls. The default is custom if the script "
                    "has a confluent function, and otherwise internal-first."));
  form.follow(
      [type, choices] { choices->setItemText(0, Inspector::tr("%1 (default)").arg(defaultConfluence(*type))); });
  form.addChoice(
      "typeClock", Inspector::tr("Clock"), {"transition", "internal"},
      [type] { return static_cast<int>(type->clock.value_or(Clock::Transition)); },
      [type](int choice) {
        type.edit(Inspector::tr("Set Clock"), [&](model::Type& draft) {
          if (draft.clock.value_or(Clock::Transition) != static_cast<Clock>(choice)) {
            draft.clock = static_cast<Clock>(choice);
          }
        });
      },
      Inspector::tr(
          "What e and ta count from: the last transition of any kind, or the last internal or confluent one."));
}

void addRules(const ShownType& type, Form& form) {
  form.addChoice(
      "typeDiscipline", Inspector::tr("Discipline"), {Inspector::tr("any"), Inspector::tr("strict Mealy")},
      [type] { return type->strictMealy ? 1 : 0; },
      [type](int choice) {
        type.edit(Inspector::tr("Set Discipline"), [&](model::Type& draft) { draft.strictMealy = choice == 1; });
      },
      Inspector::tr("Under the strict Mealy discipline, only internal transitions may send."));
  form.addText(
          "typeInvariant", Inspector::tr("Invariant"), [type] { return QString::fromStdString(type->invariant); },
          [type](const QString& text) {
            type.edit(Inspector::tr("Set Invariant"),
                      [&](model::Type& draft) { draft.invariant = text.toStdString(); });
          },
          Inspector::tr(
              "What must hold after each transition, such as count >= 0. Tests, Try Alone and stepping verify it."))
      ->setPlaceholderText(Inspector::tr("none"));
}

QWidget* makeDefaultEditor(const ShownType& type, Form& form, std::size_t row) {
  const auto current = [type, row] { return type->parameters.at(row).value; };
  ParameterEditor* editor = makeParameterEditor(type.inspector, {.name = type->parameters[row].name}, current());
  editor->setObjectName(QString("default%1").arg(row));
  form.follow([editor, current] { editor->setValue(current()); });
  QObject::connect(editor, &ParameterEditor::edited, editor, [type, row](const Value& value) {
    type.edit(Inspector::tr("Set Default"), [&](model::Type& draft) { draft.parameters.at(row).value = value; });
  });
  return editor;
}

void addListRow(const ShownType& type, Form& form, const ListKind& kind, std::size_t row) {
  const Side side = kind.side;
  const QString key = kind.key + QString::number(row);
  QLabel* rejection = Form::makeRejection();
  QLineEdit* name = form.makeText(
      key, [=] { return QString::fromStdString(type.nameAt(side, row)); },
      [=, label = Inspector::tr("Rename %1").arg(kind.noun)](const QString& text) {
        type.editEverywhere(label, [&](model::Model& model) {
          return renamePort(model, type->name, side, type.nameAt(side, row), text.toStdString());
        });
      },
      rejection);
  QToolButton* up = makeIconButton(key + "Up", "up", Inspector::tr("Move up"));
  up->setEnabled(row > 0);
  QObject::connect(up, &QToolButton::clicked, up, [=, label = Inspector::tr("Move %1").arg(kind.noun)] {
    type.edit(label, [&](model::Type& draft) { movePort(draft, side, type.nameAt(side, row), row - 1); });
  });
  QToolButton* remove = makeIconButton(key + "Remove", "remove", Inspector::tr("Remove, with its wires"));
  QObject::connect(remove, &QToolButton::clicked, remove, [=, label = Inspector::tr("Remove %1").arg(kind.noun)] {
    type.editEverywhere(
        label, [&](model::Model& model) { return removePort(model, type->name, side, type.nameAt(side, row)); });
  });
  QWidget* line = sideBySide({name, up, remove});
  if (side == Side::Parameter) {
    auto* layout = static_cast<QHBoxLayout*>(line->layout());
    QWidget* editor = makeDefaultEditor(type, form, row);
    editor->setSizePolicy(QSizePolicy::Ignored, editor->sizePolicy().verticalPolicy());
    name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    layout->insertWidget(1, editor, 1);
    layout->setAlignment(name, Qt::AlignTop);
    // Tab follows the order in which widgets joined their parent.
    for (QWidget* button : {up, remove}) {
      button->setParent(nullptr);
      layout->addWidget(button);
    }
  }
  form.addWide(line);
  form.addWide(rejection);
}

void addList(const ShownType& type, Form& form, const ListKind& kind) {
  QToolButton* add = makeIconButton(kind.key + "Add", "add", Inspector::tr("Add %1").arg(kind.noun));
  form.addWide(sideBySide({makeLabel(kind.title, "muted"), add}));
  QObject::connect(add, &QToolButton::clicked, add, [type, kind] {
    type.inspector.startTyping(kind.key + QString::number(type.count(kind.side)));
    type.edit(Inspector::tr("Add %1").arg(kind.noun), [&](model::Type& draft) {
      std::string name = FreshNames::forPorts(draft).take(kind.firstName);
      if (kind.side == Side::Parameter) {
        draft.parameters.push_back({std::move(name), 1});
      } else {
        (kind.side == Side::Input ? draft.inputs : draft.outputs).push_back(std::move(name));
      }
    });
  });
  for (std::size_t row = 0; row < type.count(kind.side); ++row) {
    addListRow(type, form, kind, row);
  }
}

void addWayIn(const ShownType& type, Form& form) {
  auto* button = new QPushButton(type->isScript() ? Inspector::tr("Edit Script") : Inspector::tr("Open"));
  button->setObjectName("openType");
  form.addWide(button);
  QObject::connect(button, &QPushButton::clicked, button, [type, &focus = type.inspector.focus()] {
    if (type->isScript() || !focus.open(focus.pathOf(focus.selectedComponent()->name))) {
      focus.revealItem(type->name, 0);
    }
  });
}

} // namespace

QString defaultConfluence(const model::Type& type) {
  return definesGlobal(type.script.value_or(""), "confluent") ? "custom" : "internal-first";
}

void addTypeFields(Inspector& inspector, Form& form, const model::Type& shown) {
  const ShownType type{inspector, static_cast<std::size_t>(&shown - inspector.document().model().types.data())};
  form.addHeading(shown.isAtomic() ? Inspector::tr("Atomic type") : Inspector::tr("Coupled type"));
  form.addText(
      "typeName", Inspector::tr("Name"), [type] { return QString::fromStdString(type->name); },
      [type](const QString& name) {
        type.inspector.document().edit(Inspector::tr("Rename Type"),
                                       [&](model::Model& model) { renameType(model, type->name, name.toStdString()); });
      });
  addUsage(type, form);
  if (inspector.focus().selectedComponent() != nullptr) {
    addWayIn(type, form);
  }
  addList(type, form, {Side::Input, "input", Inspector::tr("Inputs"), Inspector::tr("Input"), "in"});
  addList(type, form, {Side::Output, "output", Inspector::tr("Outputs"), Inspector::tr("Output"), "out"});
  addList(
      type, form,
      {Side::Parameter, "parameter", Inspector::tr("Parameters and defaults"), Inspector::tr("Parameter"), "value"});
  if (shown.isAtomic()) {
    addBehaviour(type, form);
    addRules(type, form);
  }
  addDescription(type, form);
}

} // namespace devs::gui
