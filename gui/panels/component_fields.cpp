#include "document/catalog.h"
#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/rename.h"
#include "panels/form.h"
#include "panels/inspector.h"
#include "panels/inspector_fields.h"
#include "parameters/parameter_editor.h"
#include "theme/theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace devs::gui {
namespace {

const model::Component& inspected(const Inspector& inspector) { return *inspector.focus().selectedComponent(); }

/// Edits the component that is selected now, whenever it is called, if that is still there.
auto componentEditor(Inspector& inspector) {
  return [&inspector, id = inspected(inspector).id](const QString& label,
                                                    const std::function<void(model::Component&)>& function) {
    inspector.document().editType(inspector.focus().typeName(), label, [&](model::Type& level) {
      if (const auto found = std::ranges::find(level.components, id, &model::Component::id);
          found != level.components.end()) {
        function(*found);
      }
    });
  };
}

const Value* givenValue(const model::Component& component, const std::string& name) {
  const auto found = std::ranges::find(component.parameters, name, &model::Parameter::name);
  return found == component.parameters.end() ? nullptr : &found->value;
}

void setGivenValue(model::Component& component, const std::string& name, const Value& value) {
  const auto found = std::ranges::find(component.parameters, name, &model::Parameter::name);
  if (found == component.parameters.end()) {
    component.parameters.push_back({name, value});
  } else {
    found->value = value;
  }
}

QToolButton* makeUnsetButton(Inspector& inspector, const std::string& name, const QString& iconName,
                             const QString& toolTip) {
  const QString title = QString::fromStdString(name);
  QToolButton* button = makeIconButton("unset-" + title, iconName, toolTip);
  button->setFocusPolicy(Qt::NoFocus);
  QObject::connect(button, &QToolButton::clicked, button, [edit = componentEditor(inspector), name, title] {
    edit(Inspector::tr("Reset %1").arg(title), [&](model::Component& component) {
      std::erase_if(component.parameters, [&](const model::Parameter& each) { return each.name == name; });
    });
  });
  return button;
}

void addTypeBanner(Inspector& inspector, Form& form) {
  auto* symbol = new QToolButton;
  symbol->setIconSize({22, 22});
  symbol->setAttribute(Qt::WA_TransparentForMouseEvents);
  symbol->setFocusPolicy(Qt::NoFocus);
  QLabel* title = makeLabel({}, "heading");
  QWidget* banner = sideBySide({title});
  static_cast<QHBoxLayout*>(banner->layout())->insertWidget(0, symbol);
  form.addWide(banner);
  QLabel* help = form.addNote({});

  form.follow([&inspector, symbol, title, help] {
    const std::string& name = inspected(inspector).type;
    title->setText(QString::fromStdString(name));
    if (const model::Type* type = inspector.document().model().findType(name)) {
      symbol->setIcon(icon(type->script ? "script" : "coupled", Role::Accent));
      help->setText(QString::fromStdString(type->description));
    } else if (const AtomicTypePtr native = inspector.document().library()->find(name)) {
      symbol->setIcon(blockIcon(native->info().icon, Role::Accent));
      help->setText(helpText(native->info().help));
    } else {
      symbol->setIcon(icon("error", Role::Error));
      help->setText(Inspector::tr("Neither this model nor a plugin has this type."));
    }
    help->setHidden(help->text().isEmpty());
  });
}

void addReplacementChoice(Inspector& inspector, Form& form) {
  QStringList types;
  for (const CatalogEntry& entry : catalog(inspector.document(), inspector.focus().typeName())) {
    if (!entry.type.starts_with('/')) {
      types.append(QString::fromStdString(entry.type));
    }
  }
  const auto replace = [edit = componentEditor(inspector), types](int choice) {
    edit(Inspector::tr("Change Type"),
         [&](model::Component& component) { component.type = types[choice].toStdString(); });
  };
  form.addChoice("replacementType", Inspector::tr("Replace with"), types, [] { return -1; }, replace, {});
}

void addParameterField(Inspector& inspector, Form& form, const ParameterSpec& spec, std::size_t index) {
  const auto current = [&inspector, index, name = spec.name] {
    const Value* given = givenValue(inspected(inspector), name);
    return given != nullptr ? *given : parameterSpecsOf(inspector.document(), inspected(inspector))[index].defaultValue;
  };
  const QString title = QString::fromStdString(spec.name);
  ParameterEditor* editor = makeParameterEditor(inspector, spec, current());
  QObject::connect(editor, &ParameterEditor::edited, editor,
                   [edit = componentEditor(inspector), name = spec.name, title](const Value& value) {
                     edit(Inspector::tr("Set %1").arg(title),
                          [&](model::Component& component) { setGivenValue(component, name, value); });
                   });
  QToolButton* unset = makeUnsetButton(inspector, spec.name, "undo", Inspector::tr("Back to the default"));
  form.addRow(title, editor, helpText(spec.help), unset,
              spec.kind == ParameterKind::Duration || spec.kind == ParameterKind::Table ||
                  spec.kind == ParameterKind::Record);
  form.follow([&inspector, editor, unset, current, name = spec.name] {
    editor->setValue(current());
    unset->setHidden(givenValue(inspected(inspector), name) == nullptr);
  });
}

/// What the last check found, such as parameters that are each valid but do not go together.
void addFaults(Inspector& inspector, Form& form) {
  QLabel* label = makeLabel({}, "error");
  label->setObjectName("componentFaults");
  form.addWide(label);
  const auto show = [&document = inspector.document(), label, id = inspected(inspector).id] {
    const auto found = std::ranges::find(document.faults(), id, &model::Fault::item);
    label->setText(found == document.faults().end() ? QString() : QString::fromStdString(found->message));
    label->setVisible(!label->text().isEmpty());
  };
  QObject::connect(&inspector.document(), &Document::checked, label, show);
  show();
}

} // namespace

std::vector<ParameterSpec> parameterSpecsOf(const Document& document, const model::Component& component) {
  std::vector<ParameterSpec> specs;
  if (const model::Type* type = document.model().findType(component.type)) {
    for (const model::Parameter& parameter : type->parameters) {
      specs.push_back({.name = parameter.name, .defaultValue = parameter.value});
    }
  } else if (const AtomicTypePtr native = document.library()->find(component.type)) {
    specs = native->info().parameters;
  }
  return specs;
}

std::vector<std::string> undeclaredParameters(const Document& document, const model::Component& component) {
  const std::vector<ParameterSpec> specs = parameterSpecsOf(document, component);
  std::vector<std::string> names;
  for (const model::Parameter& parameter : component.parameters) {
    if (std::ranges::count(specs, parameter.name, &ParameterSpec::name) == 0) {
      names.push_back(parameter.name);
    }
  }
  return names;
}

ParameterEditor* makeParameterEditor(Inspector& inspector, const ParameterSpec& spec, const Value& value) {
  return new ParameterEditor(spec, value, [&inspector] {
    return inspector.dialogs().openFile(Inspector::tr("Import Table"),
                                        Inspector::tr("CSV (*.csv *.tsv *.txt);;All files (*)"));
  });
}

void addComponentFields(Inspector& inspector, Form& form) {
  const model::Component& component = inspected(inspector);
  addTypeBanner(inspector, form);
  form.addText(
      "componentName", Inspector::tr("Name"),
      [&inspector] { return QString::fromStdString(inspected(inspector).name); },
      [&inspector, id = component.id](const QString& name) {
        inspector.document().edit(Inspector::tr("Rename"), [&](model::Model& model) {
          renameComponent(model, inspector.focus().typeName(), id, name.toStdString());
        });
      });
  if (inspector.document().outline(*inspector.focus().level(), component).kind == Outline::Kind::Missing) {
    addReplacementChoice(inspector, form);
  } else {
    addFaults(inspector, form);
  }

  const std::vector<ParameterSpec> specs = parameterSpecsOf(inspector.document(), component);
  const std::vector<std::string> undeclared = undeclaredParameters(inspector.document(), component);
  if (!specs.empty() || !undeclared.empty()) {
    form.addHeading(Inspector::tr("Parameters"));
  }
  for (std::size_t index = 0; index < specs.size(); ++index) {
    addParameterField(inspector, form, specs[index], index);
  }
  for (const std::string& name : undeclared) {
    form.addRow(QString::fromStdString(name), makeLabel(Inspector::tr("Not one of its type's"), "error"), {},
                makeUnsetButton(inspector, name, "remove", Inspector::tr("Remove")));
  }
}

void addComponentOverrides(Inspector& inspector, Form& form) {
  const auto edit = componentEditor(inspector);
  form.addHeading(Inspector::tr("This component"));
  const model::Type* type = inspector.document().model().findType(inspected(inspector).type);
  if (type == nullptr || type->script || inspected(inspector).confluence) {
    form.addChoice(
        "componentConfluence", Inspector::tr("Confluence"), confluenceChoices(Inspector::tr("as its type")),
        [&inspector] { return choiceOf(inspected(inspector).confluence); },
        [edit](int choice) {
          edit(Inspector::tr("Set Confluence"),
               [&](model::Component& component) { component.confluence = confluenceOf(choice); });
        },
        Inspector::tr("What happens when input arrives just as the deadline falls."));
  }
  QLineEdit* stream = form.addText(
      "componentStream", Inspector::tr("Stream"),
      [&inspector] { return QString::fromStdString(inspected(inspector).stream.value_or("")); },
      [edit](const QString& text) {
        edit(Inspector::tr("Set Stream"), [&](model::Component& component) {
          component.stream = text.isEmpty() ? std::nullopt : std::optional(text.toStdString());
        });
      },
      Inspector::tr("Stands for the name when random numbers are seeded, so that renaming keeps the results."));
  form.follow([&inspector, stream] { stream->setPlaceholderText(QString::fromStdString(inspected(inspector).name)); });
}

} // namespace devs::gui
