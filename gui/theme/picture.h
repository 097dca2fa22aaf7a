#pragma once

#include <QSizeF>
#include <QString>

#include <functional>

class QPaintDevice;

namespace devs::gui {

struct Page {
  /// In the units that are painted in.
  QSizeF size;
  double unitsPerInch = 96;
  /// Of a PNG, unless that would be too large.
  double pixelsPerUnit = 3;
  QString title{};
};

/// Writes SVG, PDF or PNG, according to the suffix of `path`. `paint` must scale its painter by the number that it is
/// given. On failure it throws std::runtime_error and leaves any file at `path` as it was.
void writePicture(const QString& path, const Page& page, const std::function<void(QPaintDevice&, double)>& paint);

} // namespace devs::gui
