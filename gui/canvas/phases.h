#pragma once

#include "canvas/painting.h"

namespace devs {
struct Frame;
}

/// A state diagram on the canvas: its geometry and its painting.
namespace devs::gui::canvas {

/// Arrows are drawn from the first two pins of a phase, and end at the third.
enum PhasePin : std::uint8_t { TimeOutPin, InputPin, WholePhase };
inline constexpr double startMarkLength = 36;
inline constexpr double labelLineHeight = 14;
inline constexpr double labelNumberWidth = 20;

Diagram buildPhases(const model::Type& type);
/// Gives every arrow its curve and the place of its label.
void curveArrows(Diagram& diagram);
/// An arrow's trigger and guard, its outputs and its actions, a line each, in the order in which they take effect.
QStringList linesOf(const model::Arrow& arrow);

void paintPhase(QPainter& painter, const Node& node, const Look& look, const QColor& fill);
void paintStartMark(QPainter& painter, const Node& first, const Look& look);
void paintArrow(QPainter& painter, const QPolygonF& path, bool isTimeOut, const QColor& ink, double width);
/// With its label.
void paintArrow(QPainter& painter, const Diagram& diagram, const Wire& arrow, const QColor& ink, double width,
                const Look& look);
void paintArrows(QPainter& painter, const Diagram& diagram, const Marks& marks, const Look& look);
/// The phase and the last arrow of the atomic that the frame describes and, once it is over, the arrows never taken.
void paintPhaseRun(QPainter& painter, const Diagram& diagram, const Frame& frame, const Look& look);

} // namespace devs::gui::canvas
