#pragma once

#include "description.h"

#include <QCoreApplication>
#include <QTemporaryDir>

#include <memory>
#include <mutex>

namespace devs::fmi {

class Archive;

/// An FMU that is unpacked, and whose code is loaded.
class Binary {
public:
  Binary(const Archive& archive, const std::string& name);
  ~Binary();

  /// After a fork, the folder is the parent's to remove.
  [[nodiscard]] bool isOfThisProcess() const { return process_ == QCoreApplication::applicationPid(); }
  /// Throws std::runtime_error if the FMU lacks it.
  [[nodiscard]] void* function(const std::string& name) const;
  [[nodiscard]] QString resources() const { return folder_.filePath("resources"); }

private:
  qint64 process_ = QCoreApplication::applicationPid();
  QTemporaryDir folder_;
  std::shared_ptr<void> code_;
};

/// One FMU file, for all blocks and threads. `file` is a parameter as `Meaning::NativeCode` gives it.
class Package {
public:
  /// Loads no code. Throws ParameterError.
  static std::shared_ptr<const Package> open(const Value& file);
  explicit Package(const Archive& archive);

  [[nodiscard]] const Description& description() const { return description_; }
  /// Throws std::runtime_error, also unless the file is trusted.
  [[nodiscard]] std::shared_ptr<const Binary> load(const Value& file) const;

private:
  Description description_;
  mutable std::mutex mutex_;
  mutable std::weak_ptr<const Binary> binary_;
};

} // namespace devs::fmi
