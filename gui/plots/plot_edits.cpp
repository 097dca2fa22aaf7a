#include "plots/plot_edits.h"

#include "model/address.h"
#include "session/plotted.h"

#include <algorithm>

namespace devs::gui {
namespace {

bool isSame(const model::Series& left, const model::Series& right) {
  return left.address == right.address && left.source == right.source;
}

/// An address with no path.
std::string quantityOf(const model::Series& series) {
  return model::Address::parse(series.address).value_or(model::Address()).formatQuantity();
}

model::Plot& plotFor(std::vector<model::Plot>& plots, const model::Series& series) {
  for (model::Plot& plot : plots) {
    if (plot.kind != plot_kind::sequence && !showsMembers(plot) &&
        plot.series.size() < (plot.kind == plot_kind::xy ? 2U : 1U)) {
      return plot;
    }
  }
  std::vector<model::Plot*> overTime;
  for (model::Plot& plot : plots) {
    if (isOverTime(plot)) {
      if (std::ranges::find(plot.series, quantityOf(series), quantityOf) != plot.series.end()) {
        return plot;
      }
      overTime.push_back(&plot);
    }
  }
  return overTime.size() < 3 ? plots.emplace_back() : *overTime.back();
}

} // namespace

bool isOverTime(const model::Plot& plot) {
  return plot.kind != plot_kind::histogram && plot.kind != plot_kind::xy && plot.kind != plot_kind::sequence &&
         !showsMembers(plot);
}

model::Plot withMembers(model::Plot plot, const Network* network) {
  plot.series = seriesToRecord(plot, network);
  return plot;
}

bool contains(const model::Plot& plot, const model::Series& series) {
  return std::ranges::any_of(plot.series, [&](const model::Series& other) { return isSame(series, other); });
}

void removeFrom(model::Plot& plot, const model::Series& series) {
  std::erase_if(plot.series, [&](const model::Series& other) { return isSame(series, other); });
}

void tickSeries(std::vector<model::Plot>& plots, const model::Series& series, std::string_view view) {
  if (!view.empty()) {
    plots.push_back({.kind = std::string(view), .series = {series}});
  } else if (model::Plot& plot = plotFor(plots, series); !contains(plot, series)) {
    plot.series.push_back(series);
  }
}

bool isOfView(const model::Plot& plot, std::string_view view) {
  return showsMembers(plot) ? plot.kind == view : view.empty();
}

void untickSeries(std::vector<model::Plot>& plots, const model::Series& series, std::string_view view) {
  std::erase_if(plots, [&](const model::Plot& plot) {
    return isOfView(plot, view) && plot.series.size() == 1 && contains(plot, series);
  });
  for (model::Plot& plot : plots) {
    if (isOfView(plot, view)) {
      removeFrom(plot, series);
    }
  }
}

} // namespace devs::gui
