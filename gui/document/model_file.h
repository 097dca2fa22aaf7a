#pragma once

#include "model/model.h"

#include <QByteArray>
#include <QString>

namespace devs::gui {

/// These throw std::runtime_error with the cause, leaving it to the caller to name the file.
QByteArray readModelBytes(const QString& path);
/// `path` is where the bytes are from.
model::Model parseModel(const QByteArray& bytes, const QString& path);
/// Replaces the file whole or not at all, and returns what it wrote.
QByteArray writeModelFile(const QString& path, const model::Model& model);

} // namespace devs::gui
