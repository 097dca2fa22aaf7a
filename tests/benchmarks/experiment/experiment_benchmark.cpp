#include "support/paths.h"

#include <QCoreApplication>
#include <QElapsedTimer>

#include <algorithm>
#include <array>
#include <cstdio>

namespace {

using namespace devs::test;

/// The whole command, from its start to its last row.
double secondsOf(const QStringList& call, int jobs) {
  QElapsedTimer timer;
  timer.start();
  const Outcome outcome = runDevs(call + QStringList{"--jobs", QString::number(jobs)});
  if (outcome.status != 0) {
    throw std::runtime_error(outcome.err.toStdString());
  }
  return static_cast<double>(timer.nsecsElapsed()) / 1e9;
}

/// Returns whether two threads are 1.8 times as fast as one. A shared machine's speed drifts, so each ratio is of
/// two timings that are next to each other, and they take turns to go first.
bool compareThreads(const char* name, const QString& model, const QString& options) {
  constexpr std::size_t pairs = 51;
  // Of 51 sorted samples, the 19th and the 33rd enclose the true median with probability 0.95.
  constexpr std::size_t beyondInterval = 18;
  const QStringList call = QStringList{"experiment", sourcePath(model)} + options.split(' ');
  std::array<double, pairs> ratios{};
  double allOne = 0;
  double allTwo = 0;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const bool oneFirst = pair % 2 == 0;
    const double first = secondsOf(call, oneFirst ? 1 : 2);
    const double second = secondsOf(call, oneFirst ? 2 : 1);
    const double one = oneFirst ? first : second;
    const double two = oneFirst ? second : first;
    ratios[pair] = one / two;
    allOne += one;
    allTwo += two;
  }
  std::ranges::sort(ratios);
  const double median = ratios[pairs / 2];
  std::printf("%s: two threads are %.2f times as fast as one (95%% interval %.2f to %.2f); in all, %.1f s against "
              "%.1f s\n",
              name, median, ratios[beyondInterval], ratios[pairs - 1 - beyondInterval], allTwo, allOne);
  return median >= 1.8;
}

} // namespace

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  const bool blocks = compareThreads("90 runs of mmc", "resources/examples/mmc.devs.json", "--replications 30");
  const bool scripts =
      compareThreads("90 runs of a script", "tests/experiment/dice.devs.json", "--replications 30 --until 10000");
  return blocks && scripts ? 0 : 1;
}
