#include "scripting/trial_runner.h"

#include "document/document.h"
#include "script/stuck.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace devs::gui {

/// All that the thread shares with the runner, which it may outlive.
class TrialRunner::Job {
public:
  explicit Job(TrialRunner& runner) : runner_(&runner) {}

  void report(TrialResult result) {
    const std::scoped_lock lock(mutex_);
    if (TrialRunner* runner = std::exchange(runner_, nullptr)) {
      const auto finish = [runner, result = std::move(result)] {
        if (!std::exchange(runner->job_, nullptr)->stop.stop_requested()) {
          runner->deliver_(result);
        }
        runner->startWaiting();
      };
      QMetaObject::invokeMethod(runner, finish, Qt::QueuedConnection);
    }
    reported_.notify_all();
  }

  /// Gives the thread a moment to end, so that it does not run on into the program's exit.
  void abandon() {
    stop.request_stop();
    std::unique_lock lock(mutex_);
    reported_.wait_for(lock, std::chrono::seconds(1), [this] { return runner_ == nullptr; });
    runner_ = nullptr;
  }

  std::stop_source stop;

private:
  std::mutex mutex_;
  std::condition_variable reported_;
  TrialRunner* runner_;
};

TrialRunner::TrialRunner(const Document& document, std::function<void(const TrialResult&)> deliver)
    : document_(document), deliver_(std::move(deliver)) {}

TrialRunner::~TrialRunner() {
  if (job_) {
    job_->abandon();
  }
}

void TrialRunner::start(Trial trial) {
  cancel();
  waiting_ = std::move(trial);
  startWaiting();
}

void TrialRunner::cancel() {
  waiting_.reset();
  if (job_) {
    job_->stop.request_stop();
  }
}

void TrialRunner::startWaiting() {
  if (job_ || !waiting_) {
    return;
  }
  job_ = std::make_shared<Job>(*this);
  std::thread([job = job_, trial = *std::exchange(waiting_, {}), model = document_.snapshot(),
               library = document_.library(), limits = document_.scriptLimits()] {
    const script::StuckHandler stuck(
        [&](const std::string& message, const std::string&) { job->report({.error = message}); });
    job->report(runTrial(trial, *model, *library, limits, job->stop.get_token()));
  }).detach();
}

} // namespace devs::gui
