#include "canvas/export.h"

#include "base/replace_file.h"
#include "canvas/editor.h"
#include "canvas/lettering.h"
#include "document/document.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImage>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace devs::gui {
namespace {

constexpr int unitsPerInch = 96;

struct Sheet {
  canvas::Diagram diagram;
  QRect area;
  QString title;
};

void paintSheet(QPaintDevice& device, const Sheet& sheet, double scale) {
  QPainter painter(&device);
  painter.scale(scale, scale);
  painter.translate(-sheet.area.topLeft());
  painter.fillRect(sheet.area, Qt::white);
  canvas::paintDiagram(painter, sheet.diagram, {}, {.scheme = Scheme::Light, .visible = sheet.area});
}

void writeSvg(QBuffer& out, const Sheet& sheet) {
  QSvgGenerator svg;
  svg.setOutputDevice(&out);
  svg.setResolution(unitsPerInch);
  svg.setSize(sheet.area.size());
  svg.setViewBox(QRect({}, sheet.area.size()));
  // The generator escapes drawn text, but not these.
  svg.setTitle(sheet.title.toHtmlEscaped());
  svg.setDescription(QStringLiteral("A DEVS Studio diagram"));
  paintSheet(svg, sheet, 1);
  // A viewer that lacks the font would otherwise fall back on a serif one.
  const QByteArray family = "font-family=\"" + canvas::fontOf(canvas::Lettering::Name).family().toUtf8();
  out.buffer().replace(family + '"', family + ", sans-serif\"");
}

void writePdf(QBuffer& out, const Sheet& sheet) {
  constexpr double largestPage = 200 * unitsPerInch;
  const double scale = std::min(1.0, largestPage / std::max(sheet.area.width(), sheet.area.height()));
  QPdfWriter pdf(&out);
  pdf.setTitle(sheet.title);
  pdf.setCreator(QStringLiteral("DEVS Studio"));
  pdf.setResolution(unitsPerInch);
  pdf.setPageSize(
      QPageSize(QSizeF(sheet.area.size()) * scale / unitsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
  pdf.setPageMargins({});
  paintSheet(pdf, sheet, scale);
}

void writePng(QBuffer& out, const Sheet& sheet) {
  constexpr double mostPixels = 64e6;
  constexpr double longestSide = 32'000;
  const QSizeF size = sheet.area.size();
  const double scale = std::min(
      {3.0, std::sqrt(mostPixels / size.width() / size.height()), longestSide / std::max(size.width(), size.height())});
  QImage image((size * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
  image.fill(Qt::white);
  paintSheet(image, sheet, scale);
  const int dotsPerMetre = static_cast<int>(unitsPerInch * scale / 0.0254);
  image.setDotsPerMeterX(dotsPerMetre);
  image.setDotsPerMeterY(dotsPerMetre);
  if (!image.save(&out, "PNG")) {
    throw std::runtime_error("there is not enough memory for the image");
  }
}

} // namespace

void exportDiagram(const Document& document, const std::string& type, const QString& path) {
  const QString suffix = QFileInfo(path).suffix().toLower();
  const auto write = suffix == "svg" ? writeSvg : suffix == "pdf" ? writePdf : suffix == "png" ? writePng : nullptr;
  if (!write) {
    throw std::runtime_error(path.toStdString() + ": a diagram's file name must end in .svg, .pdf or .png");
  }
  const model::Type* coupled = document.model().findType(type);
  if (!coupled || coupled->script) {
    throw std::runtime_error("the model has no coupled type '" + type + "' to draw");
  }
  Sheet sheet{canvas::diagramOf(document, *coupled), {}, QString::fromStdString(type)};
  sheet.area = sheet.diagram.bounds().toAlignedRect().adjusted(-16, -16, 16, 16);

  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  write(bytes, sheet);
  try {
    replaceFile(path, bytes.data());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("cannot write " + path.toStdString() + ": " + error.what());
  }
}

} // namespace devs::gui
