#pragma once

#include "plots/chart.h"
#include "plots/member_picture.h"
#include "simulation/replay_task.h"
#include <QWheelEvent>

namespace devs::gui {

class Dialogs;
class Document;
class Focus;

/// A grid or a network view. It shows the run at its cursor or, with no current run, the model at its start.
class MemberChart final : public Chart {
  Q_OBJECT

public:
  MemberChart(const model::Plot& plot, Document& document, Focus& focus, RunController& run, TimeAxis& axis,
              Dialogs& dialogs);

  void refresh() override;
  /// Asks what to paint, or stops painting. Returns whether the pointer now paints.
  bool setPainting(bool paints);
  /// Asks for an interval and a name.
  void askForFrames();
  /// Where a member is drawn, by its position among them.
  [[nodiscard]] QPoint pointOf(std::size_t member) const;

protected:
  bool event(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }

private:
  [[nodiscard]] Figure compose(const Request& request) const override;
  void showStart();
  void take(MemberViewPtr view, NetworkPtr network, Ticks time);
  void arrangeNetwork();
  [[nodiscard]] std::optional<std::size_t> memberAt(QPointF point) const;
  void describeMember(std::size_t member, QPoint at);
  /// The type that lists the array, and the array. Both are null unless the address is of that array's own variable.
  [[nodiscard]] std::pair<const model::Type*, const model::Component*> paintedArray() const;
  void finishStroke();

  Document& document_;
  Focus& focus_;
  Dialogs& dialogs_;
  MemberViewPtr view_;
  NetworkPtr network_;
  Ticks time_ = 0;
  MemberColours colours_;
  NetworkLayout layout_;
  bool isLaidOut_ = false;
  /// The model whose start is shown, or is being built for that.
  std::shared_ptr<const model::Model> started_;
  std::optional<model::Parameter> brush_;
  std::vector<std::size_t> stroke_;
  QPointF strokeEnd_;
  std::unique_ptr<ReplayTask> starting_;
  std::unique_ptr<ReplayTask> arranging_;
  std::unique_ptr<ReplayTask> describing_;
  std::unique_ptr<ReplayTask> exporting_;
};

} // namespace devs::gui
