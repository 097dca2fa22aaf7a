#include "experiment/ledger.h"

#include "files/files.h"

namespace devs::experiment {

namespace {

constexpr std::string_view titleLine = "devs experiment: finished runs, version 1\n";
constexpr const char* completeLine = "complete\n";
constexpr const char* designChanged = "the responses, sweeps, settings, seed, times or input have changed";
/// Every file starts with this many seals. The others may come anywhere, as `resume` adds those that a file lacks.
constexpr std::size_t leadingSeals = 2;

bool listsRun(const QByteArray& line) { return !line.isEmpty() && line[0] >= '0' && line[0] <= '9'; }

} // namespace

Ledger::Ledger(const QString& path, const Study& study)
    : file_(path), seals_{{"model " + study.modelFingerprint() + '\n', "the model has changed"},
                          {"design " + study.designFingerprint() + '\n', designChanged},
                          {"values " + study.valuesFingerprint() + '\n', designChanged},
                          {"plugins " + study.pluginsFingerprint() + '\n', "a plugin has been rebuilt or replaced"}} {}

std::optional<QString> Ledger::start() {
  std::optional<QString> kept;
  if (isUnfinished()) {
    kept = file_.fileName() + ".old";
    QFile::remove(*kept);
    if (QFile old(file_.fileName()); !old.rename(*kept)) {
      reject("cannot be renamed: " + old.errorString().toStdString());
    }
  }
  open(QIODevice::WriteOnly | QIODevice::Truncate | QIODevice::Unbuffered);
  std::string header(titleLine);
  for (const Seal& seal : seals_) {
    header += seal.line;
  }
  write(header);
  return kept;
}

bool Ledger::isUnfinished() {
  if (file_.size() == 0) {
    return false;
  }
  open(QIODevice::ReadOnly);
  bool hasRun = false;
  while (!hasRun && !file_.atEnd() && file_.error() == QFile::NoError) {
    hasRun = listsRun(file_.readLine());
  }
  file_.seek(file_.size() - static_cast<qint64>(qstrlen(completeLine)));
  const bool unfinished = hasRun && file_.readAll() != completeLine;
  file_.close();
  return unfinished;
}

void Ledger::markComplete() { write(completeLine); }

void Ledger::resume(Results& results) {
  if (file_.size() == 0) {
    start();
    return;
  }
  open(QIODevice::ReadOnly);
  const std::string advice = ", so it cannot be resumed. Leave out --resume to start again";
  if (file_.readLine().toStdString() != titleLine) {
    reject("is no list of finished runs" + advice);
  }
  const auto verify = [&](const Seal& seal, const QByteArray& line) {
    if (line.toStdString() != seal.line) {
      reject(seal.complaint + (" since this experiment began" + advice));
    }
  };
  for (const Seal& seal : std::span(seals_).first(leadingSeals)) {
    verify(seal, file_.readLine());
  }
  std::vector<Seal> unseen(seals_.begin() + leadingSeals, seals_.end());
  const Design& design = results.design();
  qint64 whole = file_.pos();
  // A last line with no end was cut short by a kill.
  QByteArray line;
  for (; (line = file_.readLine()).endsWith('\n') && line != completeLine; whole = file_.pos()) {
    if (!listsRun(line) && !unseen.empty()) {
      verify(unseen.front(), line);
      unseen.erase(unseen.begin());
      continue;
    }
    std::optional<Outcome> outcome = decode(line.chopped(1).toStdString());
    if (!outcome || outcome->point >= design.pointCount() || outcome->values.size() != design.responses.size()) {
      reject("is damaged at byte " + std::to_string(whole) + advice);
    }
    results.add(std::move(*outcome));
  }
  // What could not be read must not be cut off as if it were a broken last line.
  if (!file_.atEnd() && line != completeLine) {
    reject("cannot be read: " + file_.errorString().toStdString());
  }
  file_.close();
  if (!file_.resize(whole)) {
    reject(file_.errorString().toStdString());
  }
  open(QIODevice::Append | QIODevice::Unbuffered);
  for (const Seal& seal : unseen) {
    write(seal.line);
  }
}

void Ledger::append(std::span<const Outcome> outcomes) {
  std::string lines;
  for (const Outcome& outcome : outcomes) {
    // A failed run is tried again, as the user may have raised a limit.
    lines += outcome.failed() ? "" : encode(outcome) + '\n';
  }
  if (!lines.empty()) {
    write(lines);
  }
}

void Ledger::open(QIODevice::OpenMode mode) {
  if (!file_.open(mode)) {
    reject("cannot be opened: " + file_.errorString().toStdString());
  }
}

void Ledger::write(const std::string& bytes) {
  try {
    files::writeAll(file_.handle(), bytes);
  } catch (const files::FileError& error) {
    reject(std::string("cannot be written: ") + error.what());
  }
}

void Ledger::reject(const std::string& reason) const {
  throw std::runtime_error(file_.fileName().toStdString() + ": " + reason);
}

} // namespace devs::experiment
