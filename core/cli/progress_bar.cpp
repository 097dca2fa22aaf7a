#include "cli/progress_bar.h"

#include <cstdio>

#include <unistd.h>

namespace devs::cli {

ProgressBar::ProgressBar(const experiment::Results& results)
    : results_(results), resumed_(results.finishedCount()), onTerminal_(isatty(STDERR_FILENO) != 0) {
  timer_.start();
}

ProgressBar::~ProgressBar() { draw(""); }

void ProgressBar::update() {
  constexpr qint64 millisecondsApart = 100;
  constexpr std::size_t width = 30;
  if (timer_.elapsed() < nextDraw_) {
    return;
  }
  nextDraw_ = timer_.elapsed() + millisecondsApart;
  if (results_.design().runCount() == 0) {
    draw("choosing: " + std::to_string(results_.all().size()) + " runs");
    return;
  }
  const std::size_t done = results_.finishedCount();
  const std::size_t all = results_.design().runCount();
  std::string line = "[" + std::string(width * done / all, '#') + std::string(width - width * done / all, '.') + "] " +
                     std::to_string(done) + "/" + std::to_string(all);
  if (results_.failedCount() > 0) {
    line += ", " + std::to_string(results_.failedCount()) + " failed";
  }
  if (done > resumed_) {
    const std::size_t seconds = static_cast<std::size_t>(timer_.elapsed()) * (all - done) / (done - resumed_) / 1000;
    line += ", " + (seconds < 120 ? std::to_string(seconds) + " s" : std::to_string(seconds / 60) + " min") + " left";
  }
  draw(line);
}

void ProgressBar::draw(const std::string& line) const {
  if (onTerminal_) {
    std::fprintf(stderr, "\r%s\x1b[K", line.c_str());
  }
}

} // namespace devs::cli
