#pragma once

#include "experiment/record.h"

#include <QObject>

namespace devs::gui {

class Channel;
class Document;

/// Keeps a task's last finished record beside the document's file, once it has one.
class RecordFile : public QObject {
  Q_OBJECT

public:
  RecordFile(const Document& document, experiment::Task task);
  ~RecordFile() override;

  void keep(const QByteArray& stored);

Q_SIGNALS:
  /// For a model that has just been opened.
  void loaded(const std::shared_ptr<devs::experiment::Record>& record);
  void failed(const QString& message);

private:
  void load();
  void save();
  void stopLoading();

  const Document& document_;
  experiment::Task task_;
  QByteArray stored_;
  /// Where that is already.
  QString path_;
  std::shared_ptr<Channel> loading_;
};

} // namespace devs::gui
