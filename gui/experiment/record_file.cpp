#include "experiment/record_file.h"

#include "base/background.h"
#include "document/document.h"
#include "files/files.h"

namespace devs::gui {

RecordFile::RecordFile(const Document& document, experiment::Task task) : document_(document), task_(task) {
  connect(&document, &Document::wasReset, this, &RecordFile::load);
  connect(&document, &Document::fileStateChanged, this, &RecordFile::save);
}

RecordFile::~RecordFile() { stopLoading(); }

void RecordFile::stopLoading() {
  if (loading_) {
    std::exchange(loading_, nullptr)->close();
  }
}

void RecordFile::keep(const QByteArray& stored) {
  stopLoading();
  stored_ = stored;
  path_.clear();
  save();
}

void RecordFile::load() {
  stopLoading();
  stored_.clear();
  path_ = experiment::recordPath(document_.filePath(), task_);
  if (document_.filePath().isEmpty() || !QFile::exists(path_)) {
    return;
  }
  loading_ = std::make_shared<Channel>();
  loading_->start([this, channel = loading_, task = task_, path = path_, library = document_.library(),
                   folder = document_.folder().toStdString()] {
    try {
      const std::string bytes = files::readFile(path, experiment::mostRecordBytes);
      const auto record = std::make_shared<experiment::Record>(experiment::readRecord(task, bytes, folder));
      record->checkSources(*library);
      channel->post([this, record, stored = QByteArray::fromStdString(bytes)] {
        stored_ = stored;
        Q_EMIT loaded(record);
      });
    } catch (const std::exception& error) {
      channel->post([this, message = tr("The kept results in %1 cannot be read: %2").arg(path, error.what())] {
        Q_EMIT failed(message);
      });
    }
  });
}

void RecordFile::save() {
  const QString path = experiment::recordPath(document_.filePath(), task_);
  if (stored_.isEmpty() || document_.filePath().isEmpty() || std::exchange(path_, path) == path) {
    return;
  }
  try {
    files::replaceFile(path, stored_);
  } catch (const files::FileError& error) {
    Q_EMIT failed(
        tr("The results cannot be kept in %1: %2. Export them, or save the model elsewhere.").arg(path, error.what()));
  }
}

} // namespace devs::gui
