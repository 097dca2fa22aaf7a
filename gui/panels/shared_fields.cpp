#include "document/catalog.h"
#include "document/document.h"
#include "document/focus.h"
#include "panels/form.h"
#include "panels/inspector.h"
#include "panels/inspector_fields.h"
#include "parameters/parameter_editor.h"

#include <QToolButton>

#include <map>
#include <unordered_set>

namespace devs::gui {
namespace {

/// Of the open level, or of a draft of it.
template <class Level> auto selectedIn(Level& level, const Focus& focus) {
  const std::unordered_set<model::Id> ids(focus.selection().begin(), focus.selection().end());
  std::vector<decltype(&level.components.front())> selected;
  for (auto& component : level.components) {
    if (ids.contains(component.id)) {
      selected.push_back(&component);
    }
  }
  return selected;
}

/// The first component's value, and whether all have it.
std::pair<Value, bool> sharedValue(const Inspector& inspector, const std::string& name) {
  std::map<std::string, Value> defaults;
  const auto valueOf = [&](const model::Component* component) {
    const auto [entry, isNew] = defaults.try_emplace(component->type);
    if (isNew) {
      const std::vector<ParameterSpec> specs = parameterSpecsOf(inspector.document(), *component);
      entry->second = std::ranges::find(specs, name, &ParameterSpec::name)->defaultValue;
    }
    const Value* given = givenValue(*component, name);
    return given != nullptr ? *given : entry->second;
  };
  const auto selected = selectedIn(*inspector.focus().level(), inspector.focus());
  const Value first = valueOf(selected.front());
  return {first, std::ranges::count(selected, first, valueOf) == std::ssize(selected)};
}

void addSharedParameter(Inspector& inspector, Form& form, const ParameterSpec& spec) {
  const QString title = QString::fromStdString(spec.name);
  const auto setAll = [&inspector, title, name = spec.name](const Value& value) {
    inspector.document().editType(inspector.focus().typeName(), Inspector::tr("Set %1").arg(title),
                                  [&](model::Type& level) {
                                    for (model::Component* component : selectedIn(level, inspector.focus())) {
                                      setGivenValue(*component, name, value);
                                    }
                                  });
  };
  ParameterEditor* editor = makeParameterEditor(inspector, spec, sharedValue(inspector, spec.name).first);
  auto* unify = new QToolButton;
  unify->setObjectName("unify-" + title);
  unify->setText(Inspector::tr("They differ. Give all this value"));
  unify->setProperty("link", true);
  QObject::connect(editor, &ParameterEditor::edited, editor, setAll);
  QObject::connect(unify, &QToolButton::clicked, editor, [setAll, editor] { setAll(Value(editor->value())); });
  form.addRow(title, editor, helpText(spec.help), nullptr, needsWholeWidth(spec));
  form.addWide(unify);
  form.follow([&inspector, editor, unify, name = spec.name] {
    const auto [value, isShared] = sharedValue(inspector, name);
    editor->setValue(value);
    unify->setHidden(isShared);
  });
}

} // namespace

std::vector<ParameterSpec> sharedParameterSpecs(const Inspector& inspector) {
  const Focus& focus = inspector.focus();
  if (focus.level() == nullptr || focus.selection().size() < 2) {
    return {};
  }
  std::vector<ParameterSpec> shared;
  std::unordered_set<std::string> types;
  for (const model::Component* component : selectedIn(*focus.level(), focus)) {
    if (!types.insert(component->type).second) {
      continue;
    }
    const std::vector<ParameterSpec> specs = parameterSpecsOf(inspector.document(), *component);
    if (types.size() == 1) {
      shared = specs;
    }
    std::erase_if(shared, [&](const ParameterSpec& spec) {
      const auto same = std::ranges::find(specs, spec.name, &ParameterSpec::name);
      return same == specs.end() || same->kind != spec.kind || same->choices != spec.choices;
    });
  }
  return shared;
}

void addSharedParameters(Inspector& inspector, Form& form) {
  const std::vector<ParameterSpec> specs = sharedParameterSpecs(inspector);
  if (!specs.empty()) {
    form.addHeading(Inspector::tr("Parameters of them all"));
  }
  for (const ParameterSpec& spec : specs) {
    addSharedParameter(inspector, form, spec);
  }
}

} // namespace devs::gui
