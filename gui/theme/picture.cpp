#include "theme/picture.h"

#include "files/files.h"

#include <QBuffer>
#include <QFileInfo>
#include <QFont>
#include <QGuiApplication>
#include <QImage>
#include <QMap>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <algorithm>
#include <cmath>

namespace devs::gui {
namespace {

using Paint = std::function<void(QPaintDevice&, double)>;

void writeSvg(QBuffer& out, const Page& page, const Paint& paint) {
  constexpr int hundredthsOfAMillimetre = 2540;
  QSvgGenerator svg;
  svg.setOutputDevice(&out);
  svg.setResolution(hundredthsOfAMillimetre);
  svg.setSize((page.size / page.unitsPerInch * hundredthsOfAMillimetre).toSize());
  svg.setViewBox(QRectF({}, page.size));
  // The generator escapes drawn text, but not these.
  svg.setTitle(page.title.toHtmlEscaped());
  svg.setDescription(QStringLiteral("Drawn by DEVS Studio"));
  paint(svg, 1);
  // A viewer that lacks the font would otherwise fall back on a serif one.
  const QByteArray family = "font-family=\"" + QGuiApplication::font().family().toUtf8();
  out.buffer().replace(family + '"', family + ", sans-serif\"");
  // XML cannot hold these, even escaped.
  static const QRegularExpression forbidden(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])");
  out.buffer() = QString::fromUtf8(out.buffer()).replace(forbidden, QString(QChar::ReplacementCharacter)).toUtf8();
}

void writePdf(QBuffer& out, const Page& page, const Paint& paint) {
  constexpr double mostInches = 200;
  constexpr int dotsPerInch = 96;
  const QSizeF inches = page.size / page.unitsPerInch;
  const double shrinking = std::min(1.0, mostInches / std::max(inches.width(), inches.height()));
  QPdfWriter pdf(&out);
  pdf.setTitle(page.title);
  pdf.setCreator(QStringLiteral("DEVS Studio"));
  pdf.setResolution(dotsPerInch);
  pdf.setPageSize(QPageSize(inches * shrinking, QPageSize::Inch, {}, QPageSize::ExactMatch));
  pdf.setPageMargins({});
  paint(pdf, shrinking * dotsPerInch / page.unitsPerInch);
}

void writePng(QBuffer& out, const Page& page, const Paint& paint) {
  constexpr double mostPixels = 64e6;
  constexpr double longestSide = 32'000;
  const QSizeF size = page.size;
  const double scale = std::min({page.pixelsPerUnit, std::sqrt(mostPixels / size.width() / size.height()),
                                 longestSide / std::max(size.width(), size.height())});
  QImage image((size * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
  image.fill(Qt::white);
  paint(image, scale);
  const int dotsPerMetre = qRound(page.unitsPerInch * scale / 0.0254);
  image.setDotsPerMeterX(dotsPerMetre);
  image.setDotsPerMeterY(dotsPerMetre);
  if (!image.save(&out, "PNG")) {
    throw std::runtime_error("there is not enough memory for the image");
  }
}

} // namespace

void writePicture(const QString& path, const Page& page, const Paint& paint) {
  static const QMap<QString, decltype(&writeSvg)> writers{{"svg", writeSvg}, {"pdf", writePdf}, {"png", writePng}};
  const auto write = writers.value(QFileInfo(path).suffix().toLower());
  if (write == nullptr) {
    throw std::runtime_error(path.toStdString() + ": a picture's file name must end in .svg, .pdf or .png");
  }
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  write(bytes, page, paint);
  try {
    files::replaceFile(path, bytes.data());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("cannot write " + path.toStdString() + ": " + error.what());
  }
}

} // namespace devs::gui
