#pragma once

#include <devs/atomic_type.h>

namespace devs::detail {

/// A behaviour like `inner` whose states are each one pointer, and so can be moved as bytes.
std::unique_ptr<Behaviour> boxBehaviour(std::unique_ptr<Behaviour> inner, std::size_t stateSize);

} // namespace devs::detail
