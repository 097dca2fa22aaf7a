#include "plots/printing.h"

#include "plots/chart_view.h"
#include "theme/picture.h"

#include <QImage>

#include <deque>

namespace devs::gui {
namespace {

constexpr double millimetresPerInch = 25.4;

/// The page is laid out in pixels of such a size that the type comes out right.
double printedPixelsPerInch(const PrintSize& size) { return ChartView::printFontPixels / size.fontPoints * 72; }
QSizeF printedPixels(const PrintSize& size) {
  return size.millimetres / millimetresPerInch * printedPixelsPerInch(size);
}

std::vector<Figure> figuresForPrint(std::span<const Panel> panels, int width) {
  std::vector<Figure> figures;
  const auto limiting = std::ranges::find_if(panels, [](const Panel& panel) {
    return panel.isOverTime && (panel.horizontal.minimum || panel.horizontal.maximum);
  });
  const auto naming = std::ranges::find_if(panels, [](const Panel& panel) {
    return panel.isOverTime && (!panel.horizontal.title.empty() || !panel.horizontal.unit.empty());
  });
  std::optional<Range> time;
  if (limiting != panels.end()) {
    time = limiting->compose(width, std::nullopt).x.range;
  }
  const QString timeLabel = naming != panels.end() ? naming->compose(width, time).x.label : QString();
  for (std::size_t index = 0; index < panels.size(); ++index) {
    const Panel& panel = panels[index];
    Figure& figure = figures.emplace_back(panel.compose(width, panel.isOverTime ? time : std::nullopt));
    if (!figure.message.isEmpty()) {
      throw std::invalid_argument(QString("Chart %1 is empty: %2.").arg(index + 1).arg(figure.message).toStdString());
    }
    if (panel.isOverTime) {
      time = figure.x.range;
      figure.x.label = timeLabel.isEmpty() ? figure.x.label : timeLabel;
    }
    figure.note.clear();
    figure.forPrint = true;
    figure.outdated = false;
    figure.mostHeadingRows = figure.legend.size() + 1;
    figure.hidesXLabels = panel.isOverTime && index + 1 < panels.size() && panels[index + 1].isOverTime;
    std::erase_if(figure.traces, std::mem_fn(&Trace::faint));
    std::erase_if(figure.legend, std::mem_fn(&LegendEntry::faint));
  }
  return figures;
}

/// The panels, with their axes in line and plotting areas of one height. Lanes alone take no more than they need.
class Stack {
public:
  Stack(std::span<const Panel> panels, const PrintSize& size) : views_(panels.size()) {
    size.validate(panels.size());
    const QSize page(static_cast<int>(printedPixels(size).width()), static_cast<int>(printedPixels(size).height()));
    const std::vector<Figure> figures = figuresForPrint(panels, page.width());
    std::vector<int> heights(figures.size(), page.height());
    show(figures, page.width(), heights, 0);

    constexpr int laneHeight = 2 * ChartView::printFontPixels;
    const auto hasNumbers = [](const Figure& figure) { return figure.lanes.empty() || !figure.traces.empty(); };
    const bool anyHasNumbers = std::ranges::any_of(figures, hasNumbers);
    int spare = page.height();
    int sharers = 0;
    for (std::size_t index = 0; index < figures.size(); ++index) {
      heights[index] = views_[index].height() - views_[index].area().height() +
                       static_cast<int>(figures[index].lanes.size()) * laneHeight;
      spare -= heights[index];
      sharers += hasNumbers(figures[index]) || !anyHasNumbers ? 1 : 0;
    }
    constexpr int roomForAScale = 5 * ChartView::printFontPixels;
    if (spare < (anyHasNumbers ? sharers * roomForAScale : 0)) {
      throw std::invalid_argument("The charts do not fit. Make the figure higher, or the type smaller.");
    }
    for (std::size_t index = 0; index < figures.size(); ++index) {
      heights[index] += hasNumbers(figures[index]) || !anyHasNumbers ? spare / sharers : 0;
    }
    show(figures, page.width(), heights, 0);
    int margin = 0;
    for (const ChartView& view : views_) {
      margin = std::max(margin, view.area().left());
    }
    show(figures, page.width(), heights, margin);
  }

  void paint(QPaintDevice& device, double scale) {
    std::vector<ChartView*> views;
    std::ranges::transform(views_, std::back_inserter(views), [](ChartView& view) { return &view; });
    ChartView::print(device, scale, views);
  }

private:
  void show(const std::vector<Figure>& figures, int width, const std::vector<int>& heights, int margin) {
    for (std::size_t index = 0; index < figures.size(); ++index) {
      views_[index].resize(width, heights[index]);
      views_[index].setLeftMargin(margin);
      views_[index].setFigure(figures[index], {}, Scheme::Light);
    }
  }

  std::deque<ChartView> views_;
};

} // namespace

Panel panelOf(Figure figure) {
  const QString title = figure.title;
  return {
      title, false, {}, [shown = std::move(figure)](int /*width*/, std::optional<Range> /*time*/) { return shown; }};
}

int printedWidth(const PrintSize& size) { return static_cast<int>(printedPixels(size).width()); }

void PrintSize::validate(std::size_t panels) const {
  constexpr double longestSide = 1200;
  constexpr double mostPixels = 4000;
  constexpr double leastWidth = 140;
  if (panels == 0) {
    throw std::invalid_argument("There is no chart to draw.");
  }
  const bool isInRange = millimetres.width() > 0 && millimetres.height() > 0 &&
                         std::max(millimetres.width(), millimetres.height()) <= longestSide;
  const bool isLegible = fontPoints >= 4 && fontPoints <= 72;
  if (!isInRange || !isLegible) {
    throw std::invalid_argument("A figure's sides may be up to 1200 mm, and its type from 4 to 72 points.");
  }
  const QSizeF pixels = printedPixels(*this);
  if (pixels.width() < leastWidth || pixels.height() < 1) {
    throw std::invalid_argument("The charts do not fit. Make the figure larger, or the type smaller.");
  }
  if (std::max(pixels.width(), pixels.height()) > mostPixels) {
    throw std::invalid_argument("The type is too small for a figure of this size.");
  }
}

void printFigure(std::span<const Panel> panels, const PrintSize& size, const QString& path) {
  constexpr double dotsPerInch = 600;
  Stack stack(panels, size);
  const Page page{.size = printedPixels(size),
                  .unitsPerInch = printedPixelsPerInch(size),
                  .pixelsPerUnit = dotsPerInch / printedPixelsPerInch(size),
                  .title = panels.front().name};
  writePicture(path, page, std::bind_front(&Stack::paint, &stack));
}

QImage previewFigure(std::span<const Panel> panels, const PrintSize& size, QSize room) {
  Stack stack(panels, size);
  const QSizeF shown = printedPixels(size).scaled(room, Qt::KeepAspectRatio);
  QImage image(shown.toSize(), QImage::Format_RGB32);
  image.fill(Qt::white);
  stack.paint(image, shown.width() / printedPixels(size).width());
  return image;
}

} // namespace devs::gui
