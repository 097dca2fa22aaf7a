#pragma once

#include "model/model.h"

namespace devs::gui {

/// The values of `model::Plot::kind`.
namespace plot_kind {
inline constexpr std::string_view time = "time";
/// As `time`, but a port's messages hold until the next, as a step line.
inline constexpr std::string_view steps = "steps";
inline constexpr std::string_view histogram = "histogram";
inline constexpr std::string_view xy = "xy";
inline constexpr std::string_view sequence = "sequence";
inline constexpr std::string_view grid = "grid";
inline constexpr std::string_view network = "network";
} // namespace plot_kind

/// Any kind that this version does not know is drawn over time too.
bool isOverTime(const model::Plot& plot);
/// With a series for each member, where one is of a whole array. `network` may be null.
model::Plot withMembers(model::Plot plot, const Network* network);
bool contains(const model::Plot& plot, const model::Series& series);
void removeFrom(model::Plot& plot, const model::Series& series);

/// `view` is "grid" or "network" for those, and empty for every other kind of plot.
bool isOfView(const model::Plot& plot, std::string_view view);

/// Adds a series to the plot that suits it best: one that waits for a series, else one over time that has the same
/// quantity, else a new one. Once there are three over time, it joins the last of them.
void tickSeries(std::vector<model::Plot>& plots, const model::Series& series, std::string_view view = {});
/// Takes a series out of every plot, and drops the plots that this leaves empty.
void untickSeries(std::vector<model::Plot>& plots, const model::Series& series, std::string_view view = {});

} // namespace devs::gui
