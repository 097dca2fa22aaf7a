#include "files/files.h"

#include <QFileInfo>
#include <QSaveFile>
#include <QTemporaryFile>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

// Qt 6.4 opens the files. It is not left to read, write or close them, since it takes an error for the end of a file,
// loses the reason for a failed write, and overlooks a failed close.
namespace devs::files {
namespace {

[[noreturn]] void failWith(int code) { throw FileError(std::generic_category().message(code)); }

void requireOpen(QFileDevice& file, QIODevice::OpenMode mode) {
  if (!file.open(mode | QIODevice::Unbuffered)) {
    throw FileError(file.errorString().toStdString());
  }
}

/// Hands each piece to `sink`.
void readAll(QFile& file, const ByteSink& sink) {
  constexpr qint64 pieceBytes = 1 << 16;
  std::string piece(pieceBytes, '\0');
  while (true) {
    // One of the program's own resources has no handle.
    const qint64 count =
        file.handle() < 0 ? file.read(piece.data(), pieceBytes) : ::read(file.handle(), piece.data(), piece.size());
    if (count == 0) {
      return;
    }
    if (count > 0) {
      sink(std::string_view(piece).substr(0, static_cast<std::size_t>(count)));
    } else if (errno != EINTR) {
      failWith(errno);
    }
  }
}

/// Closing a copy of the handle reports what closing the file would.
void checkClosing(int handle) {
  if (::close(::dup(handle)) != 0 && errno != EINTR) {
    failWith(errno);
  }
}

void requireOnDisk(int handle) {
  if (::fsync(handle) != 0 && errno != EINVAL && errno != ENOTSUP) {
    failWith(errno);
  }
  checkClosing(handle);
}

/// Whether the new file, which is open as `handle`, could be given the owner and the group of the old.
bool takeOverOwners(int handle, const QString& path) {
  struct stat old{};
  struct stat fresh{};
  if (::stat(QFile::encodeName(path).constData(), &old) != 0 || ::fstat(handle, &fresh) != 0) {
    return true;
  }
  return (old.st_uid == fresh.st_uid && old.st_gid == fresh.st_gid) || ::fchown(handle, old.st_uid, old.st_gid) == 0;
}

/// For a file that cannot be swapped for another. It is touched only once the new bytes are all there and have room.
void overwrite(const QString& path, const std::function<void(const ByteSink&)>& write) {
  QFile target(path);
  requireOpen(target, QIODevice::ReadWrite);
  QTemporaryFile staged;
  requireOpen(staged, QIODevice::ReadWrite);
  write([&](std::string_view bytes) { writeAll(staged.handle(), bytes); });
  const off_t size = ::lseek(staged.handle(), 0, SEEK_CUR);
  const qint64 oldSize = target.size();
  if (const int code = size > oldSize ? ::posix_fallocate(target.handle(), 0, size) : 0; code != 0) {
    target.resize(oldSize);
    failWith(code);
  }
  ::lseek(staged.handle(), 0, SEEK_SET);
  readAll(staged, [&](std::string_view bytes) { writeAll(target.handle(), bytes); });
  if (::ftruncate(target.handle(), size) != 0) {
    failWith(errno);
  }
  requireOnDisk(target.handle());
}

} // namespace

void writeAll(int handle, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(handle, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) {
      failWith(errno);
    }
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
}

std::string readFile(const QString& path, std::size_t largest) {
  QFile file(path);
  requireOpen(file, QIODevice::ReadOnly);
  std::string bytes;
  readAll(file, [&](std::string_view piece) {
    bytes += piece;
    if (bytes.size() > largest || std::cmp_greater(file.size(), largest)) {
      throw FileError("it is larger than the limit of " + std::to_string(largest >> 20) + " MiB");
    }
  });
  return bytes;
}

bool isStream(const QString& path) {
  const QFileInfo file(path);
  const QString place = file.absoluteFilePath();
  const bool namesHandle = place.startsWith("/dev/std") || place.startsWith("/dev/fd/") || place.startsWith("/proc/");
  return namesHandle || (file.exists() && !file.isFile());
}

void replaceFile(const QString& path, const std::function<void(const ByteSink&)>& write) {
  if (isStream(path)) {
    Stream stream(path);
    write([&](std::string_view bytes) { stream.write(bytes); });
    stream.close();
    return;
  }
  const QFileInfo old(path);
  std::error_code ignored;
  if (old.exists() &&
      (!QFileInfo(old.canonicalPath()).isWritable() || hard_link_count(old.filesystemFilePath(), ignored) > 1)) {
    overwrite(path, write);
    return;
  }
  QSaveFile file(path);
  requireOpen(file, QIODevice::WriteOnly);
  if (!takeOverOwners(file.handle(), path)) {
    overwrite(path, write);
    return;
  }
  write([&](std::string_view bytes) { writeAll(file.handle(), bytes); });
  requireOnDisk(file.handle());
  if (!file.commit()) {
    throw FileError(file.errorString().toStdString());
  }
}

void replaceFile(const QString& path, const QByteArray& bytes) {
  replaceFile(path, [&](const ByteSink& sink) { sink({bytes.constData(), static_cast<std::size_t>(bytes.size())}); });
}

Stream::Stream(const QString& path) : file_(path) { requireOpen(file_, QIODevice::WriteOnly); }

Stream::Stream() {
  if (!file_.open(STDOUT_FILENO, QIODevice::WriteOnly | QIODevice::Unbuffered)) {
    throw FileError(file_.errorString().toStdString());
  }
}

void Stream::write(std::string_view bytes) { writeAll(file_.handle(), bytes); }

void Stream::close() {
  checkClosing(file_.handle());
  file_.close();
}

} // namespace devs::files
