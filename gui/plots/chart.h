#pragma once

#include "model/model.h"
#include "plots/chart_view.h"
#include "plots/printing.h"

namespace devs::gui {

class RunController;
class TimeAxis;

/// One of the model's plots, drawn from the run. There is a subclass for each way of drawing and moving about.
class Chart : public ChartView {
  Q_OBJECT

public:
  static Chart* create(const model::Plot& plot, RunController& run, TimeAxis& axis);

  [[nodiscard]] const model::Plot& plot() const { return plot_; }
  /// Takes in the run as it is now.
  virtual void refresh() { redraw(); }
  /// What is in view, for a page.
  [[nodiscard]] Panel asPanel() const;

protected:
  Chart(model::Plot plot, RunController& run, TimeAxis& axis);

  struct Request {
    /// In pixels.
    int width;
    bool forPrint = false;
    /// In place of what the time axis shows.
    std::optional<Range> time{};
  };
  [[nodiscard]] virtual Figure compose(const Request& request) const = 0;
  [[nodiscard]] virtual Readout read() const { return {}; }
  void redraw();
  /// Redraws when the event loop is next idle, once however often it is called.
  void redrawSoon();
  [[nodiscard]] RunController& run() const { return run_; }
  [[nodiscard]] TimeAxis& axis() const { return axis_; }

private:
  [[nodiscard]] Figure completeFigure(const Request& request) const;

  model::Plot plot_;
  RunController& run_;
  TimeAxis& axis_;
  bool redrawDue_ = false;
};

} // namespace devs::gui
