#pragma once

#include "experiment/record.h"

#include <QObject>

namespace devs::gui {

class Channel;
class Document;

/// Runs one task at a time in the background, and holds its record. No call waits for a thread.
class ExperimentRunner : public QObject {
  Q_OBJECT

public:
  using QObject::QObject;
  ~ExperimentRunner() override;

  /// Runs the set-up that is saved in the document. Throws std::invalid_argument if that is malformed.
  /// Runs that the present record has, and that still hold, are not made again.
  void start(const Document& document, experiment::Task task);
  /// Keeps the runs that have finished.
  void cancel();
  /// Puts another record, or none, in the place of its own.
  void show(std::shared_ptr<experiment::Record> record);

  [[nodiscard]] bool running() const { return channel_ != nullptr; }
  /// Null before the first start, and after one that was refused.
  [[nodiscard]] const std::shared_ptr<experiment::Record>& record() const { return record_; }

Q_SIGNALS:
  /// The record is another, or has other rows.
  void replaced();
  /// Runs have finished, or `running` has changed. A few times a second at most.
  void progressed();
  /// With the bytes of the record's file.
  void concluded(const QByteArray& stored);
  void rejected(const QString& message);

private:
  class Job;
  void stop();

  std::shared_ptr<Channel> channel_;
  std::shared_ptr<experiment::Record> record_;
};

} // namespace devs::gui
