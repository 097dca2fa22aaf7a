#pragma once

#include "plots/printing.h"
#include "session/run_source.h"

#include <QStringList>

#include <atomic>

namespace devs::gui {

/// Runs a model to its end on this thread, and prints the plots that have these titles or numbers from 1. "all" stands
/// for every one. It needs a QApplication but no display. It throws for a run that fails, or a series that is not
/// there.
void printPlots(const RunSource& source, const QStringList& charts, const PrintSize& size, const QString& path);
/// The same for all plots, as figures of that width. It makes no widget, so any thread may call it.
std::vector<Figure> composePlots(const RunSource& source, int width, const std::atomic<bool>& cancelled);

} // namespace devs::gui
