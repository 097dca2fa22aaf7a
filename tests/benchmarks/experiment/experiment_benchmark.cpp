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

/// Returns whether two threads are 1.8 times as fast as one.
bool compareThreads(const char* name, const QString& model, const QString& options) {
  const QStringList call = QStringList{"experiment", sourcePath(model)} + options.split(' ');
  std::array<double, 5> one{};
  std::array<double, 5> two{};
  for (std::size_t repeat = 0; repeat < one.size(); ++repeat) {
    one[repeat] = secondsOf(call, 1);
    two[repeat] = secondsOf(call, 2);
  }
  std::ranges::sort(one);
  std::ranges::sort(two);
  std::printf("%s: %.2f s on one thread, %.2f s on two, %.2f times as fast (medians of five)\n", name, one[2], two[2],
              one[2] / two[2]);
  return one[2] >= 1.8 * two[2];
}

} // namespace

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  const bool blocks = compareThreads("300 runs of mmc", "resources/examples/mmc.devs.json", "--replications 100");
  const bool scripts =
      compareThreads("300 runs of a script", "tests/experiment/dice.devs.json", "--replications 100 --until 10000");
  return blocks && scripts ? 0 : 1;
}
