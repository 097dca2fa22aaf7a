#include "plots/frame_export.h"

#include "plots/member_picture.h"
#include "session/plotted.h"
#include "theme/picture.h"

#include <QFileInfo>
#include <QPainter>

namespace devs::gui {
namespace {

void writeFrame(const Figure& figure, const QString& path) {
  if (!figure.picture) {
    throw std::runtime_error(figure.message.toStdString());
  }
  const Page page{.size = {480, 400}, .pixelsPerUnit = 2, .title = figure.title};
  writePicture(path, page, [&](QPaintDevice& device, double scale) {
    QPainter painter(&device);
    painter.scale(scale, scale);
    QFont font = painter.font();
    font.setPixelSize(13);
    painter.setFont(font);
    painter.setPen(color(Role::Text, Scheme::Light));
    painter.drawText(QRectF(10, 4, 460, 22), Qt::AlignVCenter, figure.title + u' ' + figure.legend.front().name);
    figure.picture->paint(painter, {10, 30, 456, 360}, Scheme::Light);
  });
}

} // namespace

std::size_t exportFrames(Replay& replay, const model::Plot& plot, Ticks interval, Ticks end, const QString& stem) {
  constexpr Ticks mostFrames = 9999;
  if (interval <= 0 || end / interval >= mostFrames) {
    throw std::invalid_argument("That would be more than 9,999 frames. Choose a longer interval.");
  }
  const Ticks count = end / interval + 1;
  const auto pathOf = [&](Ticks frame) { return stem + QStringLiteral("-%1.png").arg(frame + 1, 4, 10, QChar(u'0')); };
  for (Ticks frame = 0; frame < count; ++frame) {
    if (QFileInfo::exists(pathOf(frame))) {
      throw std::invalid_argument("'" + pathOf(frame).toStdString() + "' is there already. Choose another name.");
    }
  }
  MemberWatch watch(replay.network(), memberKeyOf(plot).value_or(MemberKey()));
  const auto forEachFrame = [&](const auto& take) {
    const Simulator& simulator = replay.start();
    for (Ticks frame = 0; frame < count; ++frame) {
      replay.runTo(endOfStep(frame * interval));
      take(frame, watch.describe(simulator, frame * interval));
    }
  };
  MemberColours colours(plot.y);
  forEachFrame([&](Ticks /*frame*/, const MemberViewPtr& view) { colours.learn(view->values); });
  NetworkLayout layout;
  forEachFrame([&](Ticks frame, const MemberViewPtr& view) {
    if (view->edges && (!layout || layout->size() != view->values.size())) {
      layout = layout ? plainLayout(view->values.size()) : layOutNetwork(*view);
    }
    const QString time = QString::fromStdString(replay.network().resolution().format(frame * interval));
    writeFrame(memberFigure(plot, view, colours, layout, time), pathOf(frame));
  });
  return static_cast<std::size_t>(count);
}

} // namespace devs::gui
