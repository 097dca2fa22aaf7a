#pragma once

#include "canvas/diagram.h"
#include "editing/edit_error.h"

/// What the user can do to the open level. Each is one undo step, or none if it would change nothing.
namespace devs::gui::canvas {

class Editor;

/// How a new component is wired in, and what it is set to.
struct Attachment {
  /// An end to couple it to.
  std::optional<model::End> end{};
  bool endSends = true;
  /// A wire to put it in the middle of.
  Id splice = 0;
  std::vector<model::Parameter> parameters{};
};

/// The first few.
void showNotices(Editor& editor, const Notices& notices);

/// Adds and selects a component. `at` is as for `cornerFor` or, with an end to couple, where its pin goes.
void addNode(Editor& editor, const std::string& type, QPointF at, const Attachment& attachment = {});
/// Where a new node goes for the point `at`. Nodes added at one height have their first pins in line.
QPointF cornerFor(const Node& node, QPointF at);
/// Whether a wire could pass through the node.
bool canSplice(const Node& node);
/// Moves the selection, with the bends of the wires within it. A single node may be spliced into a wire on the way.
void moveSelection(Editor& editor, QPointF offset, Id splice = 0, const QString& mergeKey = {});
/// Renames a component or a terminal's port.
void renameNode(Editor& editor, Id id, const std::string& name);
/// Deleting a terminal removes its port, and the wires to that port wherever the type is used.
void deleteSelection(Editor& editor);

/// Couples two pins, given in either order. With `moved`, that wire gets the new ends.
void couple(Editor& editor, PinRef first, PinRef second, Id moved = 0);
void setBends(Editor& editor, Id wire, const std::vector<model::Point>& bends);
void straightenSelection(Editor& editor);
void flipSelection(Editor& editor);

/// `edge` is one of the six single flags, such as Qt::AlignLeft or Qt::AlignVCenter.
void alignSelection(Editor& editor, Qt::AlignmentFlag edge);
/// Makes the gaps equal, leaving the outermost two where they are.
void distributeSelection(Editor& editor, Qt::Orientation orientation);
/// Moves nodes to new top-left corners, unflipped, and drops all bends. An arrow's position is its new bend.
void applyLayout(Editor& editor, const std::unordered_map<Id, QPointF>& positions);

/// Adds, changes or, with no text, removes a note.
void writeNote(model::Type& type, Id note, QPointF position, const QString& text);
/// With `note` 0 it adds one at `position`. A blank text removes the note.
void setNoteText(Editor& editor, Id note, QPointF position, const QString& text);
void setNoteWidth(Editor& editor, Id note, double width);

/// A name that none of the level's ports or parameters has.
std::string freshPortName(const Editor& editor, const std::string& stem);
/// Adds a port to the level, and couples it to `wiredTo` if given. With no position it goes beside the diagram.
void addTerminal(Editor& editor, Side side, const std::string& name, std::optional<QPointF> position,
                 const std::optional<model::End>& wiredTo = {});

/// Swaps the selected terminal with the port before it (-1) or after it (1), in order and in place.
void reorderTerminal(Editor& editor, int step);

} // namespace devs::gui::canvas
