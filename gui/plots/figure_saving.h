#pragma once

#include "plots/chart_view.h"

namespace devs::gui {

class Dialogs;

/// Asks for a PNG or PDF file, and draws the figure there in light colours.
void saveFigure(Dialogs& dialogs, const QString& suggestedName, Figure figure, QSize page);

} // namespace devs::gui
