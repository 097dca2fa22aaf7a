#pragma once

#include "plots/figure.h"
#include "plots/member_colours.h"
#include "plots/network_layout.h"

#include <QImage>

class QPainter;

namespace devs::gui {

/// Members at one moment, as the cells of a grid or the nodes of a network, with a legend. Any thread may paint it.
class MemberPicture {
public:
  /// With no layout it is a grid. `marked` are positions among the members.
  MemberPicture(MemberViewPtr view, MemberColours colours, NetworkLayout layout, std::vector<std::size_t> marked = {});

  [[nodiscard]] const MemberView& view() const { return *view_; }
  /// With the painter's font.
  void paint(QPainter& painter, const QRectF& area, Scheme scheme) const;
  [[nodiscard]] QPointF centreOf(std::size_t member, const QRectF& area, const QFont& font) const;
  [[nodiscard]] std::optional<std::size_t> memberAt(QPointF point, const QRectF& area, const QFont& font) const;

private:
  /// Where the members are drawn, and how large each is.
  struct Stage {
    QRectF box;
    double pitch;
  };
  [[nodiscard]] Stage stageIn(const QRectF& area, const QFont& font) const;
  [[nodiscard]] QPointF centreOn(const Stage& stage, std::size_t member) const;
  [[nodiscard]] double legendWidth(const QRectF& area, const QFont& font) const;
  void paintGrid(QPainter& painter, const Stage& stage, Scheme scheme) const;
  void paintNetwork(QPainter& painter, const Stage& stage, Scheme scheme) const;
  void paintLegend(QPainter& painter, QRectF box, Scheme scheme) const;

  MemberViewPtr view_;
  MemberColours colours_;
  NetworkLayout layout_;
  std::vector<std::size_t> marked_;
  /// Of a grid.
  int columns_ = 1;
  int rows_ = 1;
};

/// `time` goes into the heading.
Figure memberFigure(const model::Plot& plot, const MemberViewPtr& view, const MemberColours& colours,
                    const NetworkLayout& layout, const QString& time, std::vector<std::size_t> marked = {});

} // namespace devs::gui
