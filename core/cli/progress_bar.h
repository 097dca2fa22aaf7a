#pragma once

#include "experiment/results.h"

#include <QElapsedTimer>

namespace devs::cli {

/// How far an experiment is. Drawn on standard error, if that is a terminal, and wiped when destroyed.
class ProgressBar {
public:
  explicit ProgressBar(const experiment::Results& results);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update();

private:
  void draw(const std::string& line) const;

  const experiment::Results& results_;
  std::size_t resumed_;
  bool onTerminal_;
  QElapsedTimer timer_;
  qint64 nextDraw_ = 0;
};

} // namespace devs::cli
