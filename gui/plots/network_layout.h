#pragma once

#include "session/member_watch.h"

#include <QPointF>

namespace devs::gui {

/// Where each member of a network view is drawn, within the unit square.
using NetworkLayout = std::shared_ptr<const std::vector<QPointF>>;

/// A ring, or a disc for more than fit on one.
NetworkLayout plainLayout(std::size_t count);
/// Has Graphviz put neighbours near each other, which may take seconds. Where that cannot help, it is the plain one.
NetworkLayout layOutNetwork(const MemberView& view);

} // namespace devs::gui
