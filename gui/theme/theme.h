#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QObject>

#include <string_view>

namespace devs::gui {

enum class Role : std::uint8_t {
  /// Behind toolbars and docks.
  Window,
  /// Behind lists, editors and charts.
  Surface,
  Border,
  Text,
  MutedText,
  Accent,
  /// Text on Accent.
  OnAccent,
  /// A pale accent, behind selected text and rows.
  Selection,
  Canvas,
  Grid,
  Node,
  NodeBorder,
  Wire,
  Note,
  Success,
  Warning,
  Error,
  /// The three kinds of transition, and a message on its way.
  Internal,
  External,
  Confluent,
  Message,
};

enum class Scheme : std::uint8_t { Light, Dark };

/// The application's colours. Widgets that paint with them repaint on `changed`.
class Theme : public QObject {
  Q_OBJECT

public:
  enum class Choice : std::uint8_t { System, Light, Dark };

  static Theme& instance();

  /// Styles the whole application. Until the first call the scheme is light.
  void apply(Choice choice);
  [[nodiscard]] Scheme scheme() const { return scheme_; }

Q_SIGNALS:
  void changed();

private:
  Theme() = default;

  Scheme scheme_ = Scheme::Light;
};

/// Exports for print ask for Scheme::Light.
QColor color(Role role, Scheme scheme = Theme::instance().scheme());
/// Colours that differ. The first eight are the easiest to tell apart.
QColor seriesColor(int index, Scheme scheme = Theme::instance().scheme());
QFont codeFont();

/// resources/icons/<name>.svg, sharp at any scale. It follows the theme by itself.
QIcon icon(const QString& name, Role role = Role::Text);
/// The same from SVG source, such as `TypeInfo::icon`. With no source it is a plain block.
QIcon blockIcon(std::string_view svg, Role role = Role::Text);
/// The source of resources/icons/<name>.svg. "block", "coupled" and "script" stand for types with no icon of their own.
QByteArray iconSource(const QString& name);
/// SVG source with `currentColor` replaced, for QSvgRenderer.
QByteArray tinted(QByteArray svg, const QColor& ink);

/// A tooltip that shows `text` as it is, never as markup.
QString plainToolTip(const QString& text);

} // namespace devs::gui
