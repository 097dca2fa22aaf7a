#include "model/tables.h"

#include "files/files.h"
#include "model/faults.h"
#include "sheet/csv_rows.h"
#include "sheet/timed_table.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

namespace devs::model {
namespace {

void checkTableKeys(const Value& written) {
  constexpr std::array<std::string_view, 6> keys{"csv", "file", "time", "separator", "decimal", "dates"};
  for (const FieldKey& key : written.keys()) {
    if (std::ranges::count(keys, key.name) == 0) {
      throw std::invalid_argument("has the unknown key " + quote(key.name) +
                                  "; it takes csv or file, time, separator, decimal and dates");
    }
  }
  if ((written.find("csv") == nullptr) == (written.find("file") == nullptr)) {
    throw std::invalid_argument("needs either the table's text as 'csv', or its 'file'");
  }
}

std::string readNamedFile(const std::string& name, const QString& path, std::size_t largest) {
  try {
    return files::readFile(path, largest);
  } catch (const files::FileError& error) {
    throw std::invalid_argument("names the file " + quote(name) + ", which cannot be read: " + error.what());
  }
}

QString pathOfNamedFile(const std::string& name, const std::string& folder) {
  const std::string subject = "names the file " + quote(name) + ", ";
  if (folder.empty()) {
    throw std::invalid_argument(subject + "but the model has no folder to find it in. Save the model beside it");
  }
  const QString relative = QDir::cleanPath(QString::fromStdString(name));
  const QString path = QDir(QString::fromStdString(folder)).filePath(relative);
  const bool leadsOut = QDir::isAbsolutePath(relative) || relative == ".." || relative.startsWith("../");
  if (leadsOut || (QFileInfo::exists(path) && nameWithinFolder(path.toStdString(), folder).empty())) {
    throw std::invalid_argument(subject + "but a model can read only files in its own folder or below it");
  }
  if (!QFileInfo(path).isFile()) {
    throw std::invalid_argument(subject + "but the model's folder has no such file");
  }
  return path;
}

} // namespace

std::string nameWithinFolder(const std::string& path, const std::string& folder) {
  const QString file = QFileInfo(QString::fromStdString(path)).canonicalFilePath();
  const QString base = folder.empty() ? QString() : QFileInfo(QString::fromStdString(folder)).canonicalFilePath();
  const QString prefix = base.endsWith('/') ? base : base + '/';
  return !base.isEmpty() && file.startsWith(prefix) ? file.mid(prefix.size()).toStdString() : std::string();
}

IdentifiedFile identifyFile(const std::string& name, const std::string& folder) {
  static std::mutex mutex;
  static std::map<QString, std::pair<QDateTime, std::string>> digests;
  const QString path = pathOfNamedFile(name, folder);
  const QDateTime changed = QFileInfo(path).metadataChangeTime();
  std::unique_lock lock(mutex);
  auto [hashedAt, digest] = digests[path];
  lock.unlock();
  if (hashedAt != changed) {
    const std::string bytes = readNamedFile(name, path, maxNativeFileBytes);
    digest = QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().toStdString();
    lock.lock();
    digests[path] = {changed, digest};
  }
  return {path.toStdString(), digest};
}

std::string tableBytes(const Value& written, const std::string& folder) {
  checkTableKeys(written);
  if (const Value* file = written.find("file")) {
    return readNamedFile(toText(*file), pathOfNamedFile(toText(*file), folder), maxTableBytes);
  }
  const Value& csv = *written.find("csv");
  std::string text;
  for (const Value& line : csv.isList() ? csv.items() : std::span(&csv, 1)) {
    appendText(text, line);
    text += '\n';
  }
  return text;
}

Value loadTable(const Value& written, const std::string& folder, const Calendar& calendar) {
  struct Loaded {
    QByteArray digest;
    Calendar calendar;
    Value table;
  };
  constexpr std::size_t mostRemembered = 8;
  static std::mutex mutex;
  static std::deque<Loaded> remembered;

  const std::string bytes = tableBytes(written, folder);
  TimedTable table{.format = TableFormat::read(written)};
  const QByteArray digest = QCryptographicHash::hash(bytes, QCryptographicHash::Md5) +
                            QByteArray::fromStdString(toJson(Value::record(table.format.fields())));
  const std::scoped_lock lock(mutex);
  const auto known = std::ranges::find_if(
      remembered, [&](const Loaded& each) { return each.digest == digest && each.calendar == calendar; });
  if (known != remembered.end()) {
    return known->table;
  }
  try {
    table.read(bytes, calendar);
  } catch (const CsvError& error) {
    const Value* file = written.find("file");
    throw std::invalid_argument("cannot be read" + (file != nullptr ? " from " + quote(toText(*file)) : "") + ": " +
                                error.what());
  }
  remembered.push_front({digest, calendar, table.toValue()});
  remembered.resize(std::min(remembered.size(), mostRemembered));
  return remembered.front().table;
}

} // namespace devs::model
