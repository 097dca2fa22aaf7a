#pragma once

#include "dependencies.h"
#include "solver.h"

/// How fast each state of a system would step on its own.
namespace devs::qss {

/// The tolerances hold for this many of the steps that the solver has just planned.
inline constexpr double stepsPlannedFor = 1000;

/// How long a gap whose terms are at most these stays within a quantum.
double timeWithinQuantum(const Terms& gap, double quantum);
/// What a cubic leaves out.
inline Terms tailOf(const Terms& terms) { return {0, 0, 0, 0, std::abs(terms[4]), std::abs(terms[5])}; }

/// For each state, the most error that keeps all that it drives within their quanta too. Empty unless separate steps
/// with those would take far less work than steps together. The solver has just planned one.
std::optional<std::vector<double>> planSeparateSteps(const Solver& solver, const Dependencies& dependencies,
                                                     double tick);

} // namespace devs::qss
