// Times the window from the start of its process until the factory example is drawn, then measures it at rest.

#include "simulation/run_controller.h"
#include "window_fixture/window_fixture.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QTimer>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>

namespace {

double secondsUntilDrawn() {
  QElapsedTimer timer;
  timer.start();
  QProcess child;
  child.start(QCoreApplication::applicationFilePath(), {"--child"});
  if (!child.waitForReadyRead()) {
    throw std::runtime_error("The window did not come up");
  }
  const double seconds = static_cast<double>(timer.nsecsElapsed()) / 1e9;
  child.waitForFinished();
  return seconds;
}

double cpuMillisecondsOver(std::chrono::seconds wait) {
  const std::clock_t start = std::clock();
  QEventLoop loop;
  QTimer::singleShot(wait, &loop, &QEventLoop::quit);
  loop.exec();
  return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void measureRest(const char* state) {
  using namespace std::chrono_literals;
  cpuMillisecondsOver(3s); // Lets checks and animations end.
  std::printf("%s: %.1f ms of CPU in 5 s\n", state, cpuMillisecondsOver(5s));
}

} // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  devs::test::WindowFixture window;
  window.openExample("factory");
  window.window().repaint();
  if (QApplication::arguments().contains("--child")) {
    std::puts("drawn");
    return std::fflush(stdout);
  }

  std::array<double, 5> times{};
  std::ranges::generate(times, secondsUntilDrawn);
  std::ranges::sort(times);
  std::printf("window up, with the factory example: %.2f s (median of five)\n", times[2]);
  measureRest("idle");
  window.run().step();
  measureRest("idle in a paused run");
}
