#pragma once

#include <QFile>

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

/// Reading and writing users' files, for the window and the command line alike.
namespace devs::files {

/// `what()` is the system's reason, for the caller to name the file.
class FileError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

using ByteSink = std::function<void(std::string_view)>;

/// All of a file, a pipe or a device. An error on the way is not taken for its end.
std::string readFile(const QString& path, std::size_t largest);

/// Replaces the file whole or not at all, and keeps its owner, group, mode and links. An exception from `write` passes
/// on, and leaves the old file too. A pipe or a device is simply written to.
void replaceFile(const QString& path, const std::function<void(const ByteSink&)>& write);
void replaceFile(const QString& path, const QByteArray& bytes);

/// Writes to a file that is open already.
void writeAll(int handle, std::string_view bytes);

/// Whether `path` names a pipe or a device, and not a file that could be kept or renamed.
bool isStream(const QString& path);

/// A file that is emptied at once, and then written as things happen. Nothing is buffered.
class Stream {
public:
  explicit Stream(const QString& path);
  /// Standard output.
  Stream();

  void write(std::string_view bytes);
  /// Some errors show only now, as on a network's disk.
  void close();

private:
  QFile file_;
};

} // namespace devs::files
