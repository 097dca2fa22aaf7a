#pragma once

#include "model/model.h"

#include <QObject>

#include <string>
#include <string_view>
#include <vector>

namespace devs::gui {

class Document;

/// Where the user is: the open level, and what is selected in it. It follows renames, drops what is deleted, and
/// is up to date before any other slot hears of a change, provided that it is made straight after its document.
class Focus : public QObject {
  Q_OBJECT

public:
  explicit Focus(Document& document, QObject* parent = nullptr);

  /// The open coupled component: "/" or "/shop". Empty when a type that the root does not use is open.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// The name of the open level's type.
  [[nodiscard]] const std::string& typeName() const { return typeName_; }
  /// Null if the model has no coupled root.
  [[nodiscard]] const model::Type* level() const;
  /// The open level is an atomic, drawn as a state diagram. Its phases and arrows can then be selected.
  [[nodiscard]] bool isInDiagram() const;
  /// The path of a component of the open level; empty if `path` is.
  [[nodiscard]] std::string pathOf(std::string_view componentName) const;

  /// Does nothing, and returns false, unless `path` names a coupled component or a state diagram. An array opens at its
  /// chosen or first member.
  bool open(std::string_view path);
  /// Opens a coupled type, through a component of that type if the root has one.
  void openType(const std::string& type);
  /// Opens the enclosing level, with the component that was left selected.
  void up();

  /// Components, couplings and notes of the open level.
  [[nodiscard]] const std::vector<model::Id>& selection() const { return selection_; }
  void select(std::vector<model::Id> items);
  /// Null unless the selection is exactly one component.
  [[nodiscard]] const model::Component* selectedComponent() const;

  /// Of the selected array. Empty for all of them.
  [[nodiscard]] const Indices& member() const { return member_; }
  void selectMember(Indices member);
  /// That of the selected component, or of its chosen member. Empty if there is none.
  [[nodiscard]] std::string selectedPath() const;

  /// Opens the level that holds the component, selects it and asks views to show it.
  void revealPath(std::string_view path);
  /// The same for an item of a type, or with `item` 0 for the type. For a script it requests that.
  void revealItem(const std::string& type, model::Id item, int line = 0);
  /// Asks the script editor to show an atomic type, at a line counted from 1, or 0 for none.
  void requestScript(const std::string& type, int line = 0) { Q_EMIT scriptRequested(type, line); }
  /// Asks the canvas to add a component where the user can see it. `type` is as for `addComponent`.
  void requestComponent(const std::string& type) { Q_EMIT componentRequested(type); }
  /// Asks the inspector to let the user type a new name for the selected component.
  void requestRename() { Q_EMIT renameRequested(); }

Q_SIGNALS:
  /// `path` or `typeName` changed, or the document was reset.
  void levelChanged();
  void selectionChanged();
  /// The selection should be scrolled into view.
  void revealed();
  void scriptRequested(const std::string& type, int line);
  void componentRequested(const std::string& type);
  void renameRequested();

private:
  struct Step {
    model::Id component;
    Indices member{};
  };

  [[nodiscard]] std::optional<std::vector<Step>> stepsAlong(std::string_view path) const;
  void enter(std::vector<Step> trail);
  bool resolveTrail();
  void followEdit();

  Document& document_;
  /// The components that lead down from the root, which outlast their names.
  std::vector<Step> trail_;
  /// The open type, when no trail leads to it.
  std::string looseType_;
  std::string path_;
  std::string typeName_;
  std::vector<model::Id> selection_;
  Indices member_;
};

} // namespace devs::gui
