#pragma once

#include "model/model.h"

#include <devs/atomic_type.h>

#include <QString>

namespace devs {

/// The parameters with which a block of `type`, which has a `fileSuffix`, runs the file at `path`. A file from
/// elsewhere is first copied into the model's `folder`, where it replaces no other. Throws std::invalid_argument.
std::vector<model::Parameter> adoptFile(const AtomicType& type, const QString& path, const QString& folder);

} // namespace devs
