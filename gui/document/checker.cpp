#include "document/checker.h"

#include "base/background.h"
#include "editing/library_copies.h"
#include "script/stuck.h"

namespace devs::gui {

Checker::Checker(const Document& document, std::function<void(model::Report)> deliver)
    : document_(document), deliver_(std::move(deliver)) {
  pause_.setSingleShot(true);
  pause_.setInterval(150);
  connect(&pause_, &QTimer::timeout, this, &Checker::start);
}

Checker::~Checker() {
  if (job_) {
    job_->close();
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
  job_ = std::make_shared<Channel>();
  const auto report = [this, job = job_](model::Report result) {
    job->post([this, result = std::move(result)]() mutable { finish(std::move(result)); });
  };
  job_->start([report, model = document_.snapshot(), library = document_.library(), limits = document_.scriptLimits()] {
    const script::StuckHandler stuck(
        [&](const std::string& message, const std::string&) { report({.faults = {{.message = message}}}); });
    try {
      model::Report found = model::inspectModel(*model, *library, limits);
      std::ranges::move(outdatedCopyWarnings(*model), std::back_inserter(found.faults));
      report(std::move(found));
    } catch (const std::exception& error) {
      report({.faults = {{.message = error.what()}}});
    }
  });
}

void Checker::finish(model::Report result) {
  std::exchange(job_, nullptr)->close();
  if (wanted_) {
    pause_.start();
  } else {
    deliver_(std::move(result));
  }
}

} // namespace devs::gui
