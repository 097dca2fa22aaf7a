#include "experiment/ledger.h"

namespace devs::experiment {

namespace {

constexpr std::string_view titleLine = "devs experiment: finished runs, version 1\n";
constexpr const char* completeLine = "complete\n";

} // namespace

Ledger::Ledger(const QString& path, const Study& study)
    : file_(path), modelLine_("model " + study.modelFingerprint() + '\n'),
      designLine_("design " + study.designFingerprint() + '\n') {}

std::optional<QString> Ledger::start() {
  std::optional<QString> kept;
  if (isUnfinished()) {
    kept = file_.fileName() + ".old";
    QFile::remove(*kept);
    if (QFile old(file_.fileName()); !old.rename(*kept)) {
      refuse("cannot be renamed: " + old.errorString().toStdString());
    }
  }
  open(QIODevice::WriteOnly | QIODevice::Truncate | QIODevice::Unbuffered);
  write(std::string(titleLine) + modelLine_ + designLine_);
  return kept;
}

bool Ledger::isUnfinished() {
  if (std::cmp_less_equal(file_.size(), titleLine.size() + modelLine_.size() + designLine_.size())) {
    return false;
  }
  open(QIODevice::ReadOnly);
  file_.seek(file_.size() - static_cast<qint64>(qstrlen(completeLine)));
  const bool unfinished = file_.readAll() != completeLine;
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
    refuse("is no list of finished runs" + advice);
  }
  if (file_.readLine().toStdString() != modelLine_) {
    refuse("the model has changed since this experiment began" + advice);
  }
  if (file_.readLine().toStdString() != designLine_) {
    refuse("the responses, sweeps, settings, seed, times or input have changed since this experiment began" + advice);
  }
  const Design& design = results.design();
  qint64 whole = file_.pos();
  // A last line with no end was cut short by a kill.
  for (QByteArray line; (line = file_.readLine()).endsWith('\n') && line != completeLine; whole = file_.pos()) {
    std::optional<Outcome> outcome = decode(line.chopped(1).toStdString());
    if (!outcome || outcome->scenario >= design.scenarioCount() || outcome->values.size() != design.responses.size()) {
      refuse("is damaged at byte " + std::to_string(whole) + advice);
    }
    if (outcome->replication < design.replications) {
      results.add(std::move(*outcome));
    }
  }
  file_.close();
  if (!file_.resize(whole)) {
    refuse(file_.errorString().toStdString());
  }
  open(QIODevice::Append | QIODevice::Unbuffered);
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
    refuse("cannot be opened: " + file_.errorString().toStdString());
  }
}

void Ledger::write(const std::string& bytes) {
  if (file_.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes)) {
    refuse("cannot be written: " + file_.errorString().toStdString());
  }
}

void Ledger::refuse(const std::string& reason) const {
  throw std::runtime_error(file_.fileName().toStdString() + ": " + reason);
}

} // namespace devs::experiment
