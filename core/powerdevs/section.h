#pragma once

#include <QStringList>

#include <vector>

namespace devs::powerdevs {

/// A part of a .pdm file: a title, and in braces its `key = value` lines and further sections. All that is thrown is
/// std::runtime_error, with the line.
struct Section {
  /// The file's one outermost section.
  static Section read(const QString& text);

  [[nodiscard]] const Section& child(const QString& wanted) const;
  /// Empty if it has no such line.
  [[nodiscard]] QString value(const QString& key) const;
  /// A value's parts between semicolons, of which there must be at least `least`.
  [[nodiscard]] QStringList parts(const QString& key, qsizetype least) const;
  [[noreturn]] void reject(const QString& reason) const;

  QString title{};
  int line = 0;
  std::vector<std::pair<QString, QString>> values{};
  std::vector<Section> children{};
};

struct Setting {
  QString name;
  /// For a list, the item that is chosen.
  QString text;
};
/// Those of an atomic, in order.
std::vector<Setting> settingsOf(const Section& atomic);

} // namespace devs::powerdevs
