#pragma once

#include "model/json_tree.h"
#include "model/model.h"

namespace devs::model {

/// Reads a file by today's keys, whatever its version. Throws FormatError.
Model readKeys(Json file);

} // namespace devs::model
