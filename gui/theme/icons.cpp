#include "theme/theme.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace devs::gui {
namespace {

/// Asks the theme for its ink each time that it is drawn.
class TintedIcon : public QIconEngine {
public:
  TintedIcon(QByteArray svg, Role role) : svg_(std::move(svg)), role_(role) {}

  [[nodiscard]] QIconEngine* clone() const override { return new TintedIcon(svg_, role_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    const QPixmap image = pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state);
    const int side = std::min(rect.width(), rect.height());
    painter->drawPixmap(rect.x() + (rect.width() - side) / 2, rect.y() + (rect.height() - side) / 2, side, side, image);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
    const bool disabled = mode == QIcon::Disabled;
    const QColor ink = color(disabled ? Role::MutedText : role_);
    const int side = std::min(size.width(), size.height());
    const QString key = QStringLiteral("icon %1 %2 %3 %4").arg(qHash(svg_)).arg(ink.rgb()).arg(side).arg(disabled);
    QPixmap result;
    if (side > 0 && !QPixmapCache::find(key, &result)) {
      result = QPixmap(side, side);
      result.fill(Qt::transparent);
      QPainter painter(&result);
      painter.setOpacity(disabled ? 0.45 : 1);
      QSvgRenderer(tinted(svg_, ink)).render(&painter);
      painter.end();
      QPixmapCache::insert(key, result);
    }
    return result;
  }

private:
  QByteArray svg_;
  Role role_;
};

} // namespace

QByteArray iconSource(const QString& name) {
  QFile file(QStringLiteral(":/icons/%1.svg").arg(name));
  if (!file.open(QIODevice::ReadOnly)) {
    qWarning("There is no icon named '%s'", qPrintable(name));
    return {};
  }
  return file.readAll();
}

QByteArray tinted(QByteArray svg, const QColor& ink) { return svg.replace("currentColor", ink.name().toLatin1()); }

QIcon icon(const QString& name, Role role) { return QIcon(new TintedIcon(iconSource(name), role)); }

QIcon blockIcon(std::string_view svg, Role role) {
  if (svg.empty()) {
    return icon(QStringLiteral("block"), role);
  }
  return QIcon(new TintedIcon(QByteArray(svg.data(), static_cast<qsizetype>(svg.size())), role));
}

} // namespace devs::gui
