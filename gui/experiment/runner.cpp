#include "experiment/runner.h"

#include "base/background.h"
#include "document/document.h"
#include "experiment/pool.h"
#include "script/stuck.h"

#include <QDeadlineTimer>
#include <QThread>

namespace devs::gui {

/// The background's part. It touches the runner only in calls posted to the channel, which the runner closes.
class ExperimentRunner::Job {
public:
  Job(ExperimentRunner& runner, const Document& document)
      : runner_(&runner), channel_(runner.channel_), model_(document.snapshot()), library_(document.library()),
        design_(runner.results_->design()), runs_(design_.runsInWaves()) {
    std::erase_if(runs_, [&](std::size_t run) { return runner.results_->outcome(run).has_value(); });
  }

  void operator()() {
    const script::StuckHandler stuck(
        [this](const std::string& message, const std::string& /*path*/) { refuse(message); });
    try {
      const auto study = std::make_shared<const experiment::Study>(model_, library_, design_);
      experiment::runOnThreads(
          study, runs_, static_cast<unsigned>(QThread::idealThreadCount()),
          [this](std::vector<experiment::Outcome> outcomes) { return collect(std::move(outcomes)); });
      deliver(true);
    } catch (const std::exception& error) {
      refuse(error.what());
    }
  }

private:
  bool collect(std::vector<experiment::Outcome> outcomes) {
    constexpr int millisecondsApart = 200;
    std::ranges::move(outcomes, std::back_inserter(batch_));
    if (!batch_.empty() && nextDelivery_.hasExpired()) {
      deliver(false);
      nextDelivery_.setRemainingTime(millisecondsApart);
    }
    return !channel_->closed();
  }

  void deliver(bool isLast) {
    channel_->post([runner = runner_, isLast, batch = std::exchange(batch_, {})] {
      for (const experiment::Outcome& outcome : batch) {
        runner->results_->add(outcome);
      }
      if (isLast) {
        runner->stop();
      }
      Q_EMIT runner->progressed();
    });
  }

  void refuse(const std::string& message) const {
    channel_->post([runner = runner_, message] {
      runner->clear();
      Q_EMIT runner->refused(QString::fromStdString(message));
    });
  }

  ExperimentRunner* runner_;
  std::shared_ptr<Channel> channel_;
  std::shared_ptr<const model::Model> model_;
  std::shared_ptr<const Library> library_;
  experiment::Design design_;
  std::vector<std::size_t> runs_;
  std::vector<experiment::Outcome> batch_;
  QDeadlineTimer nextDelivery_;
};

ExperimentRunner::~ExperimentRunner() { stop(); }

void ExperimentRunner::start(const Document& document, bool keepFinished) {
  experiment::Design design = experiment::Design::of(document.model().experiment);
  design.build.scriptLimits = document.scriptLimits();
  const auto earlier = std::exchange(results_, std::make_shared<experiment::Results>(std::move(design)));
  for (std::size_t run = 0; keepFinished && run < earlier->design().runCount(); ++run) {
    const std::optional<experiment::Outcome>& outcome = earlier->outcome(run);
    if (outcome && !outcome->failed() && outcome->replication < results_->design().replications) {
      results_->add(*outcome);
    }
  }
  stop();
  channel_ = std::make_shared<Channel>();
  channel_->start(Job(*this, document));
  Q_EMIT replaced();
  Q_EMIT progressed();
}

void ExperimentRunner::cancel() {
  stop();
  Q_EMIT progressed();
}

void ExperimentRunner::clear() {
  stop();
  results_.reset();
  Q_EMIT replaced();
  Q_EMIT progressed();
}

void ExperimentRunner::stop() {
  if (channel_) {
    std::exchange(channel_, nullptr)->close();
  }
}

} // namespace devs::gui
