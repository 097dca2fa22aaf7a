#pragma once

#include "plots/network_layout.h"
#include "session/replay.h"

#include <QString>

namespace devs::model {
struct Plot;
}

namespace devs::gui {

/// Writes a grid or a network view at time 0 and at each `interval` up to `end`, as "STEM-0001.png" and so on, all with
/// one legend. Returns how many. It throws, before writing any, if they would be too many or replace files.
std::size_t exportFrames(Replay& replay, const model::Plot& plot, Ticks interval, Ticks end, const QString& stem);

} // namespace devs::gui
