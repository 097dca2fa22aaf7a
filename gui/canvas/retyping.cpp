#include "canvas/retyping.h"

#include "canvas/commands.h"
#include "canvas/editor.h"
#include "document/catalog.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/add.h"
#include "editing/change_type.h"
#include "editing/library_copies.h"
#include "editing/types.h"

namespace devs::gui::canvas {
namespace {

/// `draft` may have a type that the document has not yet.
Interface interfaceOf(const Editor& editor, const model::Model& draft, const model::Component& component,
                      const std::string& type) {
  if (const model::Type* own = draft.findType(type)) {
    const std::vector<std::string> parameters = own->portNames(Side::Parameter);
    return {{own->inputs, own->outputs}, parameters, own->isAtomic() ? parameters : std::vector<std::string>()};
  }
  const Outline outline =
      editor.document().outline(*editor.focus().level(), {.type = type, .parameters = component.parameters});
  Interface offered{.ports = outline.ports, .liveParameters = outline.liveParameters};
  if (outline.native) {
    offered.specs = outline.native->info().parameters;
    std::ranges::transform(offered.specs, std::back_inserter(offered.parameters), &ParameterSpec::name);
  }
  return offered;
}

/// Returns false if `reference` is not what the component's type is a copy of.
bool updateIfCopy(model::Model& draft, const model::Component& component, const std::string& reference,
                  Notices& notices) {
  const model::Type* own = draft.findType(component.type);
  if (own == nullptr || !reference.starts_with('/')) {
    return false;
  }
  const auto [library, name] = UserLibrary::resolve(reference);
  const SavedType saved = library.read(name);
  const auto source = [](const model::Origin& origin) { return std::tie(origin.folder, origin.owner, origin.type); };
  if (own->origin ? source(*own->origin) != source(saved.origin) : own->name != name) {
    return false;
  }
  if (digestOf(draft, component.type) != saved.origin.digest) {
    std::ranges::move(updateCopy(draft, component.type, saved), std::back_inserter(notices));
    notices.push_back("The type '" + component.type +
                      "' is now as the library has it, in every component. "
                      "Undo brings back the model's own.");
  }
  return true;
}

} // namespace

void retypeSelection(Editor& editor, const std::string& type) {
  const std::string level = editor.focus().typeName();
  Notices notices;
  const bool changed = editor.editModel("Change Type", [&](model::Model& draft) {
    for (const model::Component& component : editor.focus().level()->components) {
      if (!editor.isSelected(component.id) || updateIfCopy(draft, component, type, notices)) {
        continue;
      }
      if (const std::string local = admitType(draft, level, type); local != component.type) {
        const Ports before = editor.document().outline(*editor.focus().level(), component).ports;
        std::ranges::copy(
            changeType(draft, level, component.id, local, before, interfaceOf(editor, draft, component, local)),
            std::back_inserter(notices));
      }
    }
  });
  if (changed) {
    showNotices(editor, notices);
  }
}

Picker::Search replacementSearch(Editor& editor) {
  return [&editor, entries = catalog(editor.document(), editor.focus().typeName())](const QString& query) {
    std::vector<Picker::Choice> choices;
    for (const CatalogEntry& entry : searchCatalog(entries, query)) {
      choices.push_back(
          {entry.title, entry.group, entry.icon, [&editor, type = entry.type] { retypeSelection(editor, type); }});
    }
    return choices;
  };
}

} // namespace devs::gui::canvas
