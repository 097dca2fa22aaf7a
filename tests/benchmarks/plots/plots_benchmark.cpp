// Prints how long a chart of five million points takes to redraw. Fails if that is over 50 ms or a spike is lost.
// With --memory, it also records 100 million samples and prints the peak memory.

#include "plots/chart_view.h"
#include "plots/figures.h"

#include <QApplication>
#include <QElapsedTimer>

#include <cstdio>
#include <functional>
#include <random>
#include <sys/resource.h>

using namespace devs;
using namespace devs::gui;

namespace {

constexpr Ticks points = 5'000'000;
constexpr Ticks spikeTime = 3'123'457;
constexpr double spike = 3;

/// Values between 0 and 1, and one spike.
Recording record(Ticks count, const std::function<Value(Ticks)>& valueAt) {
  Recording recording;
  recording.track({}, Series::Source::State, *Resolution::of(1));
  for (Ticks time = 0; time < count; ++time) {
    recording.add(0, {.time = time, .round = 1}, time == spikeTime ? Value(spike) : valueAt(time));
  }
  return recording;
}

/// Whether anything is drawn in the series' colour at a height that only the spike reaches.
bool showsSpike(const QImage& image, const QRect& area) {
  for (int x = area.left(); x < area.right(); ++x) {
    if (image.pixelColor(x, area.top() + area.height() / 5).hsvSaturation() > 100) {
      return true;
    }
  }
  return false;
}

bool measure(const char* name, const Recording& recording, bool held) {
  const Series& series = *recording.find({});
  const std::vector<Plotted> plotted{{.name = "a.n", .series = &series, .held = held}};
  const double end = series.timeOf(series.size() - 1);
  ChartView view;
  view.resize(1600, 400);
  std::vector<double> times;
  bool visible = true;
  for (double share = 1; times.size() < 15; share /= 2) {
    const Viewport shown{.from = spikeTime * (1 - share), .to = spikeTime + (end - spikeTime) * share, .columns = 1600};
    QElapsedTimer clock;
    clock.start();
    view.setFigure(timeFigure(plotted, shown, end));
    const QPixmap drawn = view.grab();
    times.push_back(static_cast<double>(clock.nsecsElapsed()) / 1e6);
    visible = visible && showsSpike(drawn.toImage(), view.area());
  }
  std::ranges::sort(times);
  std::printf("%-24s %9zu kept  median %5.1f ms  worst %5.1f ms  spike %s\n", name, series.size(),
              times[times.size() / 2], times.back(), visible ? "visible" : "LOST");
  return visible && times.back() < 50;
}

} // namespace

int main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  std::mt19937 random(1);
  const auto noise = [&](Ticks /*time*/) { return Value(static_cast<double>(random()) / std::mt19937::max()); };
  const auto wave = [](Ticks time) {
    const double phase = static_cast<double>(time) * 1e-5;
    return signalValue(std::vector{0.5 + 0.5 * std::sin(phase), 0.5e-5 * std::cos(phase)});
  };
  ChartView().grab(); // Loads the fonts.

  std::puts("Redrawing 1600 x 400 pixels, at 15 zooms from the whole run inwards:");
  bool met = measure("5M steps of noise", record(points, noise), true);
  met = measure("5M stems of noise", record(points, noise), false) && met;
  met = measure("5M pieces of a curve", record(points, wave), true) && met;
  if (QApplication::arguments().contains("--memory")) {
    met = measure("100M steps of noise", record(20 * points, noise), true) && met;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("peak memory %ld MiB\n", usage.ru_maxrss / 1024);
  }
  return met ? 0 : 1;
}
