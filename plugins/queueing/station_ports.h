#pragma once

#include <devs/bag.h>

namespace devs::queueing {

/// What every kind of Station inherits.
struct StationPorts {
  enum Inlet : PortIndex { In, Fail, Repair, SetServers, NextRoom, Link };
  enum Outlet : PortIndex { Out, Dropped, Reneged, Load, Room };
};

} // namespace devs::queueing
