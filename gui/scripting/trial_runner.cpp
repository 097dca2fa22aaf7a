#include "scripting/trial_runner.h"

#include "base/background.h"
#include "document/document.h"
#include "script/stuck.h"

namespace devs::gui {

TrialRunner::TrialRunner(const Document& document, std::function<void(const TrialResult&)> deliver)
    : document_(document), deliver_(std::move(deliver)) {}

TrialRunner::~TrialRunner() {
  if (job_) {
    job_->close();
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
    job_->interrupt();
  }
}

void TrialRunner::startWaiting() {
  if (job_ || !waiting_) {
    return;
  }
  job_ = std::make_shared<Channel>();
  const auto report = [this, job = job_](const TrialResult& result) { job->post([this, result] { finish(result); }); };
  job_->start([report, stop = job_->interruption(), trial = *std::exchange(waiting_, {}), model = document_.snapshot(),
               library = document_.library(), limits = document_.scriptLimits()] {
    const script::StuckHandler stuck(
        [&](const std::string& message, const std::string&) { report({.error = message}); });
    report(runTrial(trial, *model, *library, limits, stop));
  });
}

void TrialRunner::finish(const TrialResult& result) {
  const bool cancelled = job_->interruption().stop_requested();
  std::exchange(job_, nullptr)->close();
  if (!cancelled) {
    deliver_(result);
  }
  startWaiting();
}

} // namespace devs::gui
