#pragma once

#include "canvas/activity.h"
#include "canvas/hit.h"
#include "canvas/viewport.h"

#include <QElapsedTimer>
#include <QPixmap>
#include <QTimer>
#include <QWidget>

#include <memory>

class QLabel;

namespace devs::gui::canvas {

class Editor;
class Gesture;
class InlineEditor;
class Picker;

/// Shows the open level and lets the user draw on it. The diagram is painted once into a backdrop, and what moves
/// (a run's activity, a gesture) over that, so an animation costs little and a still canvas nothing.
class Canvas : public QWidget {
  Q_OBJECT

public:
  explicit Canvas(Editor& editor, QWidget* parent = nullptr);
  ~Canvas() override;

  [[nodiscard]] Editor& editor() const { return editor_; }
  [[nodiscard]] bool isAnimating() const { return animation_.isActive(); }
  [[nodiscard]] const Viewport& viewport() const { return viewport_; }
  void setViewport(const Viewport& viewport);
  void zoomTo(double scale);
  void zoomToFit();
  /// Scrolls, and zooms if need be, until the selection can be seen.
  void revealSelection();
  /// An item's settings, state and faults, as its tooltip has them.
  [[nodiscard]] QString describe(Id item) const;

  /// Drops a drag and its preview.
  void cancel();
  /// Enters a name or a note that is being typed, which may rebuild the diagram.
  void finishTyping();

  /// A frame of another level, or of no run, shows nothing.
  void showFrame(const Frame& frame);
  /// Shows a message for a few seconds. An empty one takes the last away.
  void showNotice(const QString& text);

  /// Each acts where the user is working: at the pointer if that moved last, or else beside the selection.
  void addComponent(const std::string& type);
  void searchTypes(const QString& query = {});
  void addNote();
  /// Asks for an output, and then for what to couple it to.
  void searchWire();
  void searchItems();
  /// Asks for a block to couple to the selected node's first free output.
  void searchSuccessor();
  /// Asks for another type for the selected components.
  void searchReplacement();
  void renameSelection();
  /// Opens a coupled component or a script, edits a note, renames a terminal, or takes a block to the inspector.
  void activateSelection();

Q_SIGNALS:
  void zoomChanged(double scale);
  void menuRequested(QPoint globalPosition);

protected:
  bool event(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

  // Defined in canvas_painting.cpp.
  void paintEvent(QPaintEvent* event) override;

  // Defined in canvas_input.cpp.
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void keyReleaseEvent(QKeyEvent* event) override;
  /// Tab goes through the items before it leaves.
  bool focusNextPrevChild(bool next) override;
  void focusOutEvent(QFocusEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dragMoveEvent(QDragMoveEvent* event) override;
  void dragLeaveEvent(QDragLeaveEvent* event) override;
  void dropEvent(QDropEvent* event) override;

private:
  /// The left button is down, and may become a click or a drag.
  struct Press {
    Hit hit;
    QPointF pixel;
    QPointF point;
    bool extending;
  };
  /// A type that is being dragged in from the palette.
  struct Incoming {
    Node node;
    Id splice = 0;
    /// The component that it is held over, and would become the type of.
    Id replaces = 0;
  };

  void followEditor();
  void followLevel();
  void scrollTo(const QRectF& bounds);
  void invalidate();
  /// Lowers the detail of a heavy diagram until things have been still for a moment.
  void lowerDetail();

  void renderBackdrop();
  void applyViewport(QPainter& painter) const;
  void paintEmptyState(QPainter& painter) const;
  void paintHover(QPainter& painter) const;
  void placeNotice();
  void editNote(Id note, const QRectF& box, const QString& text);
  void searchTypesAt(QPointF point, const QString& query, std::optional<PinRef> pin, Id splice);
  void setHover(const Hit& hit);
  void onArrow(QPointF direction, Qt::KeyboardModifiers modifiers);
  [[nodiscard]] QPointF workingPoint() const;
  [[nodiscard]] QRectF selectionBounds() const;
  [[nodiscard]] Hit hitAtPixel(QPointF pixel) const;
  [[nodiscard]] QString toolTipFor(const Hit& hit) const;
  [[nodiscard]] double reach() const { return 6 / viewport_.scale; }
  [[nodiscard]] double now() const { return static_cast<double>(clock_.nsecsElapsed()) * 1e-9; }

  Editor& editor_;
  Activity activity_;
  Picker* picker_;
  InlineEditor* inlineEditor_;
  QLabel* notice_;

  Viewport viewport_;
  /// Until the user touches a level, it stays fitted as the window takes its size.
  bool keepFitted_ = true;
  std::string shownType_;
  std::unordered_map<std::string, Viewport> leftViewports_;

  QPixmap backdrop_;
  Look look_;
  bool backdropStale_ = true;
  QElapsedTimer clock_;
  QTimer animation_;
  QTimer settling_;
  QTimer noticeTimeout_;

  Hit hover_;
  /// Where the pointer is, if it is over the canvas and was used since the last thing was placed.
  std::optional<QPointF> pointer_;
  std::optional<Press> press_;
  std::optional<QPointF> panFrom_;
  bool spaceHeld_ = false;
  std::unique_ptr<Gesture> gesture_;
  std::optional<Incoming> incoming_;
  /// A wire that waits for the picker to give it a block.
  QPolygonF looseWire_;
};

} // namespace devs::gui::canvas
