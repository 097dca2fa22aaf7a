#include "document/checker.h"

#include "script/interrupt.h"
#include "script/stuck.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace devs::gui {

using namespace std::chrono_literals;

/// All that the thread shares with the checker, which it may outlive.
class Checker::Job {
public:
  explicit Job(Checker& checker) : checker_(&checker) {}

  void run(const model::Model& model, const Library& library, const script::Limits& limits) {
    const script::StuckHandler stuck(
        [this](const std::string& message, const std::string&) { report({.faults = {{.message = message}}}); });
    const script::InterruptScope interruptible(stop_.get_token());
    try {
      report(model::inspectModel(model, library, limits));
    } catch (const std::exception& error) {
      report({.faults = {{.message = error.what()}}});
    }
  }

  /// Its result is no longer wanted, so a script that runs away need not hold up the next check.
  void interrupt() { stop_.request_stop(); }

  /// Gives the thread a moment to end, so that an ordinary check does not run on into the program's exit.
  void abandon() {
    interrupt();
    std::unique_lock lock(mutex_);
    reported_.wait_for(lock, 1s, [this] { return checker_ == nullptr; });
    checker_ = nullptr;
  }

private:
  void report(model::Report result) {
    const std::lock_guard lock(mutex_);
    if (Checker* checker = std::exchange(checker_, nullptr)) {
      QMetaObject::invokeMethod(
          checker, [checker, result = std::move(result)]() mutable { checker->finish(std::move(result)); },
          Qt::QueuedConnection);
    }
    reported_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable reported_;
  Checker* checker_;
  std::stop_source stop_;
};

Checker::Checker(const Document& document, std::function<void(model::Report)> deliver)
    : document_(document), deliver_(std::move(deliver)) {
  pause_.setSingleShot(true);
  pause_.setInterval(150ms);
  connect(&pause_, &QTimer::timeout, this, &Checker::start);
}

Checker::~Checker() {
  if (job_) {
    job_->abandon();
  }
}

void Checker::schedule() {
  wanted_ = true;
  if (job_) {
    job_->interrupt();
  }
  pause_.start();
}

void Checker::start() {
  if (job_) {
    return;
  }
  wanted_ = false;
  job_ = std::make_shared<Job>(*this);
  std::thread([job = job_, model = document_.snapshot(), library = document_.library(),
               limits = document_.scriptLimits()] {
    job->run(*model, *library, limits);
  }).detach();
}

void Checker::finish(model::Report result) {
  job_.reset();
  if (wanted_) {
    pause_.start();
  } else {
    deliver_(std::move(result));
  }
}

} // namespace devs::gui
