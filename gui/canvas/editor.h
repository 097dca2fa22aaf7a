#pragma once

#include "canvas/painting.h"

#include <QObject>

namespace devs::gui {
class Document;
class Focus;
struct Change;
} // namespace devs::gui

namespace devs::gui::canvas {

Face faceOf(const Document& document, const model::Type& owner, const model::Component& component);
Diagram diagramOf(const Document& document, const model::Type& type);

/// Keeps the diagram of the open level in step with the document, and is the canvas's one way to change it.
class Editor : public QObject {
  Q_OBJECT

public:
  Editor(Document& document, Focus& focus, QObject* parent = nullptr);

  [[nodiscard]] Document& document() const { return document_; }
  [[nodiscard]] Focus& focus() const { return focus_; }
  [[nodiscard]] const Diagram& diagram() const { return diagram_; }
  [[nodiscard]] const Marks& marks() const { return marks_; }

  /// The focus's selection, and any terminals.
  [[nodiscard]] std::vector<Id> selection() const;
  [[nodiscard]] bool isSelected(Id id) const { return marks_.selected.contains(id); }
  /// Null unless the selection is exactly one node.
  [[nodiscard]] const Node* selectedNode() const;
  void select(std::vector<Id> items);

  /// Shows what a gesture would do, leaving the document alone. It holds until `endPreview` or the next change.
  void preview(const std::function<void(Diagram&, Marks&)>& change);
  void endPreview();

  /// One undo step on the open level. It also stores the positions that were only chosen for display, so that
  /// nothing else moves. A std::runtime_error from `change` is passed to `notify`, and changes nothing.
  bool edit(const QString& label, const std::function<void(model::Type&)>& change, const QString& mergeKey = {});
  bool editModel(const QString& label, const std::function<void(model::Model&)>& change, const QString& mergeKey = {});
  /// Tells the user why something was not done, or what it left to do.
  void notify(const QString& message) { Q_EMIT notified(message); }

Q_SIGNALS:
  /// Pointers and indices into the diagram are void.
  void rebuilt();
  /// The diagram or its marks look different.
  void changed();
  void selectionChanged();
  void notified(const QString& message);

private:
  void rebuild();
  void follow(const Change& change);
  void markSelection();
  void markBreakpoints();
  void markDiagramBreakpoint(const model::Breakpoint& breakpoint, const std::string& path);
  void markFaults();

  Document& document_;
  Focus& focus_;
  Diagram diagram_;
  Marks marks_;
  std::vector<Id> selectedTerminals_;
  /// Nodes that the model gives no position, and where they were put.
  std::unordered_map<Id, QPointF> unplaced_;
  bool previewing_ = false;
  bool selecting_ = false;
};

/// Moves components, terminals and notes to the given top-left corners.
void setPositions(model::Type& type, const std::unordered_map<Id, QPointF>& positions);

} // namespace devs::gui::canvas
