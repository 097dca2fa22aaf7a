#include "powerdevs/section.h"

#include <QRegularExpression>

#include <algorithm>
#include <stdexcept>

namespace devs::powerdevs {

Section Section::read(const QString& text) {
  constexpr std::size_t deepest = 200;
  std::vector<Section> open(1);
  Section next;
  int number = 0;
  for (const QString& written : text.split('\n')) {
    const QString line = written.trimmed();
    ++number;
    if (line == "{") {
      if (next.title.isEmpty() || open.size() > deepest) {
        Section{.line = number}.reject(next.title.isEmpty() ? "a brace needs a title before it"
                                                            : "it is nested too deeply");
      }
      open.push_back(std::exchange(next, {}));
    } else if (line == "}" && open.size() > 1) {
      Section closed = std::move(open.back());
      open.pop_back();
      open.back().children.push_back(std::move(closed));
    } else if (line.contains('=')) {
      open.back().values.emplace_back(line.section('=', 0, 0).trimmed(), line.section('=', 1).trimmed());
    } else if (!line.isEmpty()) {
      next = {line, number};
    }
  }
  if (open.size() > 1) {
    open.back().reject("the file ends before this " + open.back().title + " does");
  }
  if (open.front().children.size() != 1 || open.front().children.front().title != "Coupled") {
    throw std::runtime_error("it is no PowerDEVS model, which starts with the word Coupled");
  }
  return std::move(open.front().children.front());
}

const Section& Section::child(const QString& wanted) const {
  const auto found = std::ranges::find(children, wanted, &Section::title);
  if (found == children.end()) {
    reject("this " + title + " has no " + wanted);
  }
  return *found;
}

QString Section::value(const QString& key) const {
  const auto found = std::ranges::find(values, key, &std::pair<QString, QString>::first);
  return found == values.end() ? QString() : found->second;
}

QStringList Section::parts(const QString& key, qsizetype least) const {
  QStringList found = value(key).remove(' ').split(';');
  if (found.size() < least) {
    reject(QString("this %1 needs %2 values for %3").arg(title).arg(least).arg(key));
  }
  return found;
}

void Section::reject(const QString& reason) const {
  throw std::runtime_error("line " + std::to_string(line) + ": " + reason.toStdString());
}

std::vector<Setting> settingsOf(const Section& atomic) {
  static const QRegularExpression separator(R"((?<!\\);)");
  std::vector<Setting> settings;
  for (const auto& [name, written] : atomic.child("Parameters").values) {
    const QStringList parts = written.split(separator);
    QString text = parts.value(1).trimmed().replace("\\;", ";");
    if (parts.front().trimmed() == "Lst") {
      const QStringList items = text.split('%');
      text = items.value(items.front().toInt());
    }
    settings.push_back({name, text});
  }
  return settings;
}

} // namespace devs::powerdevs
