#include "document/catalog.h"
#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/pool_names.h"
#include "editing/rename.h"
#include "editing/streams.h"
#include "fitting/fit_dialog.h"
#include "model/binding.h"
#include "model/tables.h"
#include "panels/form.h"
#include "panels/inspector.h"
#include "panels/inspector_fields.h"
#include "parameters/parameter_editor.h"
#include "theme/theme.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace devs::gui {
namespace {

const model::Component& inspected(const Inspector& inspector) { return *inspector.focus().selectedComponent(); }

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
      symbol->setIcon(iconOf(*type));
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
  for (const CatalogEntry& entry : searchCatalog(catalog(inspector.document(), inspector.focus().typeName()), {})) {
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

/// For a Source's `interval`, it starts from the log that the Source has, and may give it rates instead.
void openFitDialog(Inspector& inspector, const std::string& parameter, const std::function<QString()>& chooseCsv,
                   QWidget* asker, const std::function<void(const Value&)>& use) {
  const model::Component* component = inspector.focus().selectedComponent();
  const bool isArrivals = component != nullptr && component->type == "queueing.Source" && parameter == "interval";
  auto* dialog =
      new FitDialog(inspector.document().model().simulation.calendar(), isArrivals, chooseCsv, inspector.window());
  dialog->open();
  if (!isArrivals) {
    QObject::connect(dialog, &FitDialog::durationChosen, asker, use);
    return;
  }
  // Each of these would override what is chosen.
  const auto replaceArrivals = [edit = componentEditor(inspector)](const char* name, const Value& value) {
    edit(Inspector::tr("Fit to Data"), [&](model::Component& source) {
      std::erase_if(source.parameters, [](const model::Parameter& each) {
        return each.name == "table" || each.name == "rates" || each.name == "period";
      });
      setGivenValue(source, name, value);
    });
  };
  QObject::connect(dialog, &FitDialog::durationChosen, &inspector,
                   [replaceArrivals](const Value& value) { replaceArrivals("interval", value); });
  QObject::connect(dialog, &FitDialog::ratesChosen, &inspector,
                   [replaceArrivals](const Value& value) { replaceArrivals("rates", value); });
  if (const Value* table = givenValue(*component, "table"); table != nullptr && table->isRecord()) {
    dialog->load([written = *table, folder = inspector.document().folder().toStdString()] {
      return model::tableBytes(written, folder);
    });
  }
}

/// With the selected block's other parameters at their defaults.
QString faultWithValue(const Inspector& inspector, const std::string& parameter, const Value& value) {
  const model::Component* component = inspector.focus().selectedComponent();
  const AtomicTypePtr type = component != nullptr ? inspector.document().library()->find(component->type) : nullptr;
  if (type == nullptr) {
    return {};
  }
  try {
    std::vector<Value> values;
    std::ranges::transform(type->info().parameters, std::back_inserter(values), [&](const ParameterSpec& spec) {
      return spec.name == parameter ? model::bindParameter(spec, value, {Calendar()}, std::nullopt) : spec.defaultValue;
    });
    static_cast<void>(type->ports({type->info().parameters, values}));
    return {};
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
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
  form.addRow(title, editor, helpText(spec.help), unset, needsWholeWidth(spec));
  form.follow([&inspector, editor, unset, current, name = spec.name] {
    editor->setValue(current());
    unset->setHidden(givenValue(inspected(inspector), name) == nullptr);
  });
}

/// A group starts folded unless one of its parameters is set.
void addParameterFields(Inspector& inspector, Form& form, const std::vector<ParameterSpec>& specs) {
  std::map<std::string, Form*> groups{{"", &form}};
  for (std::size_t index = 0; index < specs.size(); ++index) {
    const std::string& group = specs[index].group;
    const auto isSetHere = [&](const ParameterSpec& spec) {
      return spec.group == group && givenValue(inspected(inspector), spec.name) != nullptr;
    };
    if (!groups.contains(group)) {
      groups[group] = &form.addFold(QString::fromStdString(group), std::ranges::any_of(specs, isSetHere));
    }
    addParameterField(inspector, *groups[group], specs[index], index);
  }
}

QString typeConfluence(const Inspector& inspector) {
  const std::string& name = inspected(inspector).type;
  if (const model::Type* type = inspector.document().model().findType(name)) {
    return confluenceChoices(defaultConfluence(*type)).at(choiceOf(type->confluence));
  }
  const AtomicTypePtr native = inspector.document().library()->find(name);
  return confluenceChoices({}).at(choiceOf(native ? native->info().confluence : Confluence::InternalFirst));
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

bool needsWholeWidth(const ParameterSpec& spec) {
  return spec.kind == ParameterKind::Duration || spec.kind == ParameterKind::Table ||
         spec.kind == ParameterKind::Record || spec.meaning == Meaning::Expression || spec.meaning == Meaning::Lines ||
         spec.meaning == Meaning::Resources;
}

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
  const auto chooseCsv = [&inspector] {
    return inspector.dialogs().openFile(Inspector::tr("Import Table"),
                                        Inspector::tr("CSV (*.csv *.tsv *.txt);;All files (*)"));
  };
  const auto pools = [&inspector] {
    QStringList names;
    std::ranges::transform(poolsSeenFrom(inspector.document().model(), *inspector.focus().level()),
                           std::back_inserter(names), &QString::fromStdString);
    return names;
  };
  return new ParameterEditor(spec, value,
                             {.chooseCsv = chooseCsv,
                              .calendar = [&inspector] { return inspector.document().model().simulation.calendar(); },
                              .folder = [&inspector] { return inspector.document().folder(); },
                              .pools = pools,
                              .fitToData = std::bind_front(openFitDialog, std::ref(inspector), spec.name, chooseCsv),
                              .faultIn = std::bind_front(faultWithValue, std::cref(inspector), spec.name)});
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
  addArrayFields(inspector, form);
  if (inspector.document().outline(*inspector.focus().level(), component).kind == Outline::Kind::Missing) {
    addReplacementChoice(inspector, form);
  } else {
    addFaults(inspector, form);
  }

  const std::vector<ParameterSpec> specs = parameterSpecsOf(inspector.document(), component);
  const std::vector<std::string> undeclared = undeclaredParameters(inspector.document(), component);
  if (!specs.empty() || !undeclared.empty()) {
    form.addHeading(component.isArray() ? Inspector::tr("Parameters of every member") : Inspector::tr("Parameters"));
  }
  addFileChooser(inspector, form);
  addParameterFields(inspector, form, specs);
  for (const std::string& name : undeclared) {
    form.addRow(QString::fromStdString(name), makeLabel(Inspector::tr("Not one of its type's"), "error"), {},
                makeUnsetButton(inspector, name, "remove", Inspector::tr("Remove")));
  }
}

void addComponentOverrides(Inspector& inspector, Form& form) {
  const auto edit = componentEditor(inspector);
  form.addHeading(Inspector::tr("This component"));
  const model::Type* type = inspector.document().model().findType(inspected(inspector).type);
  if (type == nullptr || type->isAtomic() || inspected(inspector).confluence) {
    QComboBox* choices = form.addChoice(
        "componentConfluence", Inspector::tr("Confluence"), confluenceChoices(Inspector::tr("as its type")),
        [&inspector] { return choiceOf(inspected(inspector).confluence); },
        [edit](int choice) {
          edit(Inspector::tr("Set Confluence"),
               [&](model::Component& component) { component.confluence = confluenceOf(choice); });
        },
        Inspector::tr("What happens when input arrives just as the deadline falls."));
    form.follow([&inspector, choices] {
      choices->setItemText(0, Inspector::tr("%1 (its type's)").arg(typeConfluence(inspector)));
    });
  }
  QLineEdit* stream = form.addText(
      "componentStream", Inspector::tr("Stream"),
      [&inspector] {
        return QString::fromStdString(inspected(inspector).streamPath ? "" : inspected(inspector).stream.value_or(""));
      },
      [&inspector, id = inspected(inspector).id](const QString& text) {
        inspector.document().editType(
            inspector.focus().typeName(), Inspector::tr("Set Stream"), [&](model::Type& level) {
              setStream(level, id, text.isEmpty() ? std::nullopt : std::optional(text.toStdString()));
            });
      },
      Inspector::tr("Stands for the name when random numbers are seeded, so that renaming keeps the results."));
  form.follow([&inspector, stream] {
    const model::Component& shown = inspected(inspector);
    stream->setPlaceholderText(shown.streamPath ? Inspector::tr("kept from another level")
                                                : QString::fromStdString(shown.name));
  });
}

ComponentEditor componentEditor(Inspector& inspector) {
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

} // namespace devs::gui
