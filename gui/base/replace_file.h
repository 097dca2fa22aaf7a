#pragma once

#include <QByteArray>
#include <QString>

#include <functional>
#include <string_view>

namespace devs::gui {

using ByteSink = std::function<void(std::string_view)>;

/// Replaces the file whole or not at all. A failure throws std::runtime_error with the cause, for the caller to name
/// the file. An exception from `write` passes on, and leaves the old file too.
void replaceFile(const QString& path, const std::function<void(const ByteSink&)>& write);
void replaceFile(const QString& path, const QByteArray& bytes);

} // namespace devs::gui
