#include "document/document.h"
#include "document/focus.h"
#include "editing/diagram_edits.h"
#include "editing/types.h"
#include "model/json.h"
#include "model/literals.h"
#include "panels/form.h"
#include "panels/inspector.h"
#include "panels/inspector_fields.h"
#include "theme/theme.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QStyle>
#include <QToolButton>

namespace devs::gui {
namespace {

QString typedCode(const Value& value) {
  return value.isNone() ? QString() : QString::fromStdString(value.isText() ? value.text() : model::formatLua(value));
}

/// A number is kept as one, so that the file reads well.
Value codeTyped(const QString& text) {
  if (text.isEmpty()) {
    return {};
  }
  const Value number = model::readCell(text.toStdString());
  return number.isNumber() && model::fitsJson(number) && typedCode(number) == text ? number : Value(text.toStdString());
}

template <class Item> const Item* selectedAmong(const std::vector<Item>& items, const Focus& focus) {
  const auto found =
      focus.selection().size() == 1 ? std::ranges::find(items, focus.selection().front(), &Item::id) : items.end();
  return found == items.end() ? nullptr : &*found;
}

/// The open diagram, and edits of it.
struct OpenDiagram {
  Inspector& inspector;

  [[nodiscard]] const model::Type& type() const { return *inspector.focus().level(); }
  [[nodiscard]] const model::Phase& phase() const { return *selectedAmong(type().diagram->phases, inspector.focus()); }
  [[nodiscard]] const model::Arrow& arrow() const { return *selectedAmong(type().diagram->arrows, inspector.focus()); }

  void editModel(const QString& label, const std::function<void(model::Model&, const std::string&)>& change) const {
    inspector.document().edit(label, [&](model::Model& model) { change(model, type().name); });
  }
  void edit(const QString& label, const std::function<void(model::Type&)>& change) const {
    inspector.document().editType(type().name, label, change);
  }
  void editArrow(const std::function<void(model::Arrow&)>& change) const {
    edit(Inspector::tr("Edit Arrow"), [&](model::Type& draft) { change(arrowWithId(draft, arrow().id)); });
  }
};

void addCode(Form& form, const QString& name, const QString& label, const QString& placeholder, const QString& help,
             const Form::Read& read, const Form::Write& write) {
  QLabel* rejection = Form::makeRejection();
  QLineEdit* field = form.makeText(name, read, write, rejection);
  field->setFont(codeFont());
  field->setPlaceholderText(placeholder);
  form.addRow(label, field, help, nullptr, true);
  form.addWide(rejection);
}

/// What the check finds wrong with the selected item.
void addFaults(Inspector& inspector, Form& form, model::Id item) {
  QLabel* label = makeLabel({}, "error");
  label->setObjectName("itemFaults");
  form.addWide(label);
  const auto show = [&document = inspector.document(), label, item] {
    QStringList lines;
    bool hasError = false;
    for (const model::Fault& fault : document.faults()) {
      if (fault.item == item) {
        const QString reason = QString::fromStdString(fault.message).section("': ", 1);
        lines << reason.left(1).toUpper() + reason.mid(1);
        hasError = hasError || fault.severity == model::Fault::Severity::Error;
      }
    }
    label->setText(lines.join('\n'));
    label->setProperty("tone", hasError ? "error" : "muted");
    label->style()->polish(label);
    label->setVisible(!lines.isEmpty());
  };
  QObject::connect(&inspector.document(), &Document::checked, label, show);
  show();
}

void addPhaseFields(const OpenDiagram& open, Form& form) {
  form.addWide(makeLabel(Inspector::tr("Phase"), "heading"));
  form.addText(
      "phaseName", Inspector::tr("Name"), [open] { return QString::fromStdString(open.phase().name); },
      [open](const QString& name) {
        open.editModel(Inspector::tr("Rename"), [&](model::Model& model, const std::string& type) {
          renamePhase(model, type, open.phase().id, name.toStdString());
        });
      });
  addCode(
      form, "hold", Inspector::tr("Hold time"), Inspector::tr("for ever"),
      Inspector::tr("Worked out each time that the timer starts: 5, a variable or a parameter, or a draw such as "
                    "exponential(8)."),
      [open] { return typedCode(open.phase().hold); },
      [open](const QString& text) {
        open.edit(Inspector::tr("Set Hold Time"),
                  [&](model::Type& draft) { phaseWithId(draft, open.phase().id).hold = codeTyped(text); });
      });
  auto* first = new QPushButton(Inspector::tr("Start in This Phase"));
  first->setObjectName("makeFirstPhase");
  form.addWide(first);
  form.follow([open, first] { first->setEnabled(&open.phase() != open.type().diagram->phases.data()); });
  QObject::connect(first, &QPushButton::clicked, first, [open] {
    open.edit(Inspector::tr("Set First Phase"), [&](model::Type& draft) { makeFirstPhase(draft, open.phase().id); });
  });
  addFaults(open.inspector, form, open.phase().id);
}

void addArrowOrder(const OpenDiagram& open, Form& form) {
  QLabel* title = makeLabel({}, "heading");
  QToolButton* earlier =
      makeIconButton("arrowEarlier", "up", Inspector::tr("Try it before the last arrow from this phase"));
  QToolButton* later =
      makeIconButton("arrowLater", "fold-open", Inspector::tr("Try it after the next arrow from this phase"));
  form.addWide(sideBySide({title, earlier, later}));
  form.follow([open, title] {
    const model::Arrow& arrow = open.arrow();
    title->setText(Inspector::tr("Arrow %1: %2 → %3")
                       .arg(&arrow - open.type().diagram->arrows.data() + 1)
                       .arg(QString::fromStdString(arrow.from), QString::fromStdString(arrow.to)));
  });
  for (const auto& [button, direction] : {std::pair(earlier, -1), std::pair(later, 1)}) {
    QObject::connect(button, &QToolButton::clicked, button, [open, step = direction] {
      open.editModel(Inspector::tr("Reorder Arrows"), [&](model::Model& model, const std::string& type) {
        moveArrow(model, type, open.arrow().id, step);
      });
    });
  }
}

void addTrigger(const OpenDiagram& open, Form& form) {
  QStringList triggers{Inspector::tr("time-out")};
  for (const std::string& port : open.type().inputs) {
    triggers << Inspector::tr("input on %1").arg(QString::fromStdString(port));
  }
  const auto chosen = [open] {
    const std::vector<std::string>& ports = open.type().inputs;
    const auto port = std::ranges::find(ports, open.arrow().input);
    const int index = port == ports.end() ? -1 : static_cast<int>(port - ports.begin()) + 1;
    return open.arrow().isTimeOut() ? 0 : index;
  };
  const auto choose = [open](int index) {
    open.editArrow([&](model::Arrow& arrow) {
      arrow.keepsTimer = index > 0 && (arrow.isTimeOut() ? arrow.from == arrow.to : arrow.keepsTimer);
      arrow.takesBag = index > 0 && arrow.takesBag;
      arrow.input = index > 0 ? open.type().inputs.at(static_cast<std::size_t>(index) - 1) : "";
    });
  };
  form.addChoice("trigger", Inspector::tr("On"), triggers, chosen, choose, {});
  if (open.arrow().isTimeOut()) {
    return;
  }
  form.addChoice(
      "takes", Inspector::tr("Takes"), {Inspector::tr("each message"), Inspector::tr("the whole bag")},
      [open] { return open.arrow().takesBag ? 1 : 0; },
      [open](int index) { open.editArrow([&](model::Arrow& arrow) { arrow.takesBag = index == 1; }); },
      Inspector::tr(
          "One message is 'value'. With the whole bag, 'values' lists those on this port, and 'bag' has all."));
  form.addChoice(
      "timer", Inspector::tr("Timer"), {Inspector::tr("restarts"), Inspector::tr("is kept")},
      [open] { return open.arrow().keepsTimer ? 1 : 0; },
      [open](int index) { open.editArrow([&](model::Arrow& arrow) { arrow.keepsTimer = index == 1; }); },
      Inspector::tr("Whether the new phase's hold time starts, or the deadline stays as it is."));
}

void addOutputField(const OpenDiagram& open, Form& form, const std::string& port) {
  const auto read = [open, port] {
    const auto found = std::ranges::find(open.arrow().outputs, port, &model::Parameter::name);
    return found == open.arrow().outputs.end() ? QString() : typedCode(found->value);
  };
  const auto write = [open, port](const QString& text) {
    open.editArrow([&](model::Arrow& arrow) {
      const auto found = std::ranges::find(arrow.outputs, port, &model::Parameter::name);
      if (text.isEmpty()) {
        std::erase_if(arrow.outputs, [&](const model::Parameter& output) { return output.name == port; });
      } else if (found == arrow.outputs.end()) {
        arrow.outputs.push_back({port, codeTyped(text)});
      } else {
        found->value = codeTyped(text);
      }
    });
  };
  const QString name = QString::fromStdString(port);
  addCode(form, "send-" + name, Inspector::tr("Send on %1").arg(name), Inspector::tr("nothing"),
          Inspector::tr("The value to send, from the variables as they are before the actions."), read, write);
}

void addArrowFields(const OpenDiagram& open, Form& form) {
  addArrowOrder(open, form);
  addFaults(open.inspector, form, open.arrow().id);
  addTrigger(open, form);
  addCode(
      form, "guard", Inspector::tr("If"), Inspector::tr("always"), Inspector::tr("A guard, such as credit >= price."),
      [open] { return QString::fromStdString(open.arrow().guard); },
      [open](const QString& text) { open.editArrow([&](model::Arrow& arrow) { arrow.guard = text.toStdString(); }); });
  for (const std::string& port : open.type().outputs) {
    addOutputField(open, form, port);
  }
  addCode(
      form, "actions", Inspector::tr("Then do"), Inspector::tr("nothing"),
      Inspector::tr("Actions, parted by semicolons: count = count + 1; last = value"),
      [open] { return QString::fromStdString(open.arrow().actions.value_or("")); },
      [open](const QString& text) {
        open.editArrow([&](model::Arrow& arrow) {
          arrow.actions = text.isEmpty() ? std::nullopt : std::optional(text.toStdString());
        });
      });
}

void addVariableRow(const OpenDiagram& open, Form& form, std::size_t row) {
  const QString key = "variable" + QString::number(row);
  const auto variable = [open, row] { return open.type().diagram->variables.at(row); };
  QLabel* rejection = Form::makeRejection();
  QLineEdit* name = form.makeText(
      key, [variable] { return QString::fromStdString(variable().name); },
      [open, row](const QString& text) {
        open.editModel(Inspector::tr("Rename Variable"), [&](model::Model& model, const std::string& type) {
          renameVariable(model, type, row, text.toStdString());
        });
      },
      rejection);
  QLineEdit* first = form.makeText(
      key + "Value", [variable] { return typedCode(variable().value); },
      [open, row](const QString& text) {
        open.edit(Inspector::tr("Set First Value"), [&](model::Type& draft) {
          draft.diagram->variables.at(row).value = codeTyped(text.isEmpty() ? "nil" : text);
        });
      },
      rejection);
  name->setAccessibleName(Inspector::tr("Variable"));
  first->setAccessibleName(Inspector::tr("First value"));
  first->setToolTip(Inspector::tr("Its first value: 0, \"text\", {} or an expression"));
  first->setFont(codeFont());
  first->setMaximumWidth(110);
  QToolButton* remove = makeIconButton(key + "Remove", "remove", Inspector::tr("Remove"));
  QObject::connect(remove, &QToolButton::clicked, remove, [open, row] {
    open.edit(Inspector::tr("Remove Variable"), [&](model::Type& draft) {
      draft.diagram->variables.erase(draft.diagram->variables.begin() + static_cast<std::ptrdiff_t>(row));
    });
  });
  form.addWide(sideBySide({name, first, remove}));
  form.addWide(rejection);
}

void addVariables(const OpenDiagram& open, Form& form) {
  QToolButton* add = makeIconButton("variableAdd", "add", Inspector::tr("Add Variable"));
  form.addWide(sideBySide({makeLabel(Inspector::tr("Variables and first values"), "muted"), add}));
  QObject::connect(add, &QToolButton::clicked, add, [open] {
    open.inspector.startTyping("variable" + QString::number(open.type().diagram->variables.size()));
    open.edit(Inspector::tr("Add Variable"), addVariable);
  });
  for (std::size_t row = 0; row < open.type().diagram->variables.size(); ++row) {
    addVariableRow(open, form, row);
  }
}

} // namespace

void addDiagramFields(Inspector& inspector, Form& form) {
  const OpenDiagram open{inspector};
  if (selectedAmong(open.type().diagram->phases, inspector.focus()) != nullptr) {
    addPhaseFields(open, form);
  } else if (selectedAmong(open.type().diagram->arrows, inspector.focus()) != nullptr) {
    addArrowFields(open, form);
  } else {
    form.addWide(makeLabel(Inspector::tr("State diagram"), "heading"));
  }
  addVariables(open, form);
}

std::vector<std::string> diagramShapeOf(const Focus& focus) {
  const model::Type& type = *focus.level();
  const model::Arrow* arrow = selectedAmong(type.diagram->arrows, focus);
  std::vector<std::string> shape{std::to_string(type.diagram->variables.size())};
  if (arrow != nullptr) {
    shape.emplace_back(arrow->isTimeOut() ? "time-out" : "input");
    shape.insert(shape.end(), type.inputs.begin(), type.inputs.end());
    shape.insert(shape.end(), type.outputs.begin(), type.outputs.end());
  }
  return shape;
}

} // namespace devs::gui
