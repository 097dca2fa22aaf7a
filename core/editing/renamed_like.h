#pragma once

#include "model/model.h"

namespace devs {

/// `earlier` with the names that `now` has, if the two then run alike. Its plots and its experiment follow those names.
/// Layout, the warm-up and types that the root does not use make no difference.
std::optional<model::Model> renamedLike(model::Model earlier, const model::Model& now);

} // namespace devs
