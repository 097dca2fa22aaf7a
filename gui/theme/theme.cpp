#include "theme/theme.h"

#include "theme/cell_delegate.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QLineEdit>
#include <QPalette>
#include <QProxyStyle>

#include <array>

namespace devs::gui {
namespace {

struct Swatch {
  /// Its name in the style sheet.
  const char* name;
  QRgb light;
  QRgb dark;
};

/// In the order of Role.
constexpr auto swatches = std::to_array<Swatch>({
    {"window", 0xf3f4f7, 0x1c1f26},   {"surface", 0xffffff, 0x23272f},   {"border", 0xd9dde4, 0x383e4a},
    {"text", 0x1d2430, 0xe3e7ee},     {"muted", 0x636d7e, 0x9aa4b5},     {"accent", 0x2563eb, 0x6ea2ff},
    {"onAccent", 0xffffff, 0x0f1726}, {"selection", 0xdbe7fe, 0x2c4068}, {"canvas", 0xfafbfc, 0x16181d},
    {"grid", 0xd5dae2, 0x2e333d},     {"node", 0xffffff, 0x282d37},      {"nodeBorder", 0xb4bcc9, 0x515a6b},
    {"wire", 0x6f7a8c, 0x8d98ab},     {"note", 0xfff6cf, 0x403a22},      {"success", 0x15803d, 0x4ecb84},
    {"warning", 0xb45309, 0xf2b84b},  {"error", 0xd12d2d, 0xff7b76},     {"internal", 0x0d9488, 0x2dd4bf},
    {"external", 0xe0700d, 0xfba34c}, {"confluent", 0x9333ea, 0xc58cfc}, {"message", 0x2563eb, 0x6ea2ff},
});
static_assert(swatches.size() == static_cast<std::size_t>(Role::Message) + 1);

class FlatStyle : public QProxyStyle {
public:
  FlatStyle() : QProxyStyle(QStringLiteral("Fusion")) {}

  using QProxyStyle::polish;
  void polish(QWidget* widget) override {
    QProxyStyle::polish(widget);
    // Qt would cut what is pasted at 32,767 characters.
    if (auto* line = qobject_cast<QLineEdit*>(widget); line != nullptr && line->maxLength() == SHRT_MAX) {
      line->setMaxLength(std::numeric_limits<int>::max());
    }
    auto* view = qobject_cast<QAbstractItemView*>(widget);
    if (const QAbstractItemDelegate* delegate = view != nullptr ? view->itemDelegate() : nullptr;
        delegate != nullptr && typeid(*delegate) == typeid(QStyledItemDelegate)) {
      view->setItemDelegate(new CellDelegate(view));
    }
  }

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* result) const override {
    switch (hint) {
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_ComboBox_Popup:
    case SH_ComboBox_AllowWheelScrolling:
    case SH_EtchDisabledText:
    case SH_UnderlineShortcut:
      return 0;
    default:
      return QProxyStyle::styleHint(hint, option, widget, result);
    }
  }
};

QColor disabledInk() {
  const QColor ink = color(Role::MutedText);
  const QColor paper = color(Role::Window);
  const auto mix = [](int a, int b) { return (3 * a + 2 * b) / 5; };
  return {mix(ink.red(), paper.red()), mix(ink.green(), paper.green()), mix(ink.blue(), paper.blue())};
}

QPalette currentPalette() {
  QPalette palette(color(Role::Surface), color(Role::Window));
  const auto set = [&](Role role, std::initializer_list<QPalette::ColorRole> targets) {
    for (const QPalette::ColorRole target : targets) {
      palette.setColor(target, color(role));
    }
  };
  set(Role::Text, {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText});
  set(Role::Surface, {QPalette::Base, QPalette::ToolTipBase, QPalette::Light});
  set(Role::Window, {QPalette::AlternateBase});
  set(Role::Border, {QPalette::Mid, QPalette::Midlight, QPalette::Dark});
  set(Role::MutedText, {QPalette::PlaceholderText});
  set(Role::Accent, {QPalette::Highlight, QPalette::Link, QPalette::LinkVisited});
  set(Role::OnAccent, {QPalette::HighlightedText});
  for (const QPalette::ColorRole target : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(QPalette::Disabled, target, disabledInk());
  }
  return palette;
}

QString currentStyleSheet(Scheme scheme) {
  QFile file(QStringLiteral(":/style/style.qss"));
  file.open(QIODevice::ReadOnly);
  QString sheet = QString::fromUtf8(file.readAll());
  for (const Swatch& swatch : swatches) {
    sheet.replace(QStringLiteral("<%1>").arg(swatch.name),
                  QColor(scheme == Scheme::Dark ? swatch.dark : swatch.light).name());
  }
  return sheet.replace(QStringLiteral("<disabled>"), disabledInk().name());
}

/// Sets what both schemes share, and tells which one the desktop had asked for.
Scheme takeOverFromDesktop() {
  const bool dark = QApplication::palette().color(QPalette::Window).lightness() < 128;
  QApplication::setStyle(new FlatStyle);
  QFont font = QApplication::font();
  font.setFamilies({QStringLiteral("Inter"), font.family()});
  font.setPointSizeF(std::max(font.pointSizeF(), 9.5));
  QApplication::setFont(font);
  return dark ? Scheme::Dark : Scheme::Light;
}

} // namespace

Theme& Theme::instance() {
  static Theme theme;
  return theme;
}

void Theme::apply(Choice choice) {
  static const Scheme desktop = takeOverFromDesktop();
  const Scheme chosen = choice == Choice::Dark ? Scheme::Dark : Scheme::Light;
  scheme_ = choice == Choice::System ? desktop : chosen;
  QApplication::setPalette(currentPalette());
  qApp->setStyleSheet(currentStyleSheet(scheme_));
  Q_EMIT changed();
}

QColor color(Role role, Scheme scheme) {
  const Swatch& swatch = swatches.at(static_cast<std::size_t>(role));
  return {scheme == Scheme::Dark ? swatch.dark : swatch.light};
}

QColor seriesColor(int index, Scheme scheme) {
  static constexpr std::array<QRgb, 8> light{0x2563eb, 0xe0700d, 0x0d9488, 0xd12d6b,
                                             0x7c4ddb, 0x6b8e12, 0x0e9ad0, 0x8c5a3c};
  static constexpr std::array<QRgb, 8> dark{0x6ea2ff, 0xfba34c, 0x2dd4bf, 0xf777a8,
                                            0xb79bff, 0xb0d652, 0x67d4fa, 0xd2a07e};
  const bool isDark = scheme == Scheme::Dark;
  if (index < std::ssize(light)) {
    return {(isDark ? dark : light).at(static_cast<std::size_t>(index))};
  }
  // The golden angle keeps each hue far from the last few.
  constexpr int goldenAngle = 137;
  return QColor::fromHsl(index * goldenAngle % 360, 130, (isDark ? 150 : 70) + index % 3 * 35);
}

QFont codeFont() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setPointSizeF(QApplication::font().pointSizeF());
  return font;
}

QString plainToolTip(const QString& text) {
  return text.isEmpty() ? text : QStringLiteral("<p style='white-space:pre-wrap'>%1</p>").arg(text.toHtmlEscaped());
}

} // namespace devs::gui
