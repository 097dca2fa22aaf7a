#include "experiment/runner.h"

#include "base/background.h"
#include "document/document.h"
#include "script/stuck.h"

#include <QDeadlineTimer>
#include <QThread>

namespace devs::gui {

/// The background's part. It touches the runner only in calls posted to the channel, which the runner closes.
class ExperimentRunner::Job {
public:
  Job(ExperimentRunner& runner, const Document& document)
      : runner_(&runner), channel_(runner.channel_), library_(document.library()), limits_(document.scriptLimits()),
        record_(*runner.record_) {
    record_.results = std::make_shared<experiment::Results>(*record_.results);
  }

  void operator()() {
    const script::StuckHandler stuck(
        [this](const std::string& message, const std::string& /*path*/) { reject(message); });
    try {
      experiment::complete(record_, library_, limits_, static_cast<unsigned>(QThread::idealThreadCount()),
                           std::bind_front(&Job::collect, this));
      if (record_.results->conclusion) {
        deliver();
        conclude();
      }
    } catch (const std::exception& error) {
      reject(error.what());
    }
  }

private:
  bool collect(std::span<const experiment::Outcome> outcomes) {
    constexpr int millisecondsApart = 200;
    std::ranges::copy(outcomes, std::back_inserter(batch_));
    if (!shownRuns_) {
      begin();
    }
    if (!batch_.empty() && nextDelivery_.hasExpired()) {
      deliver();
      nextDelivery_.setRemainingTime(millisecondsApart);
    }
    return !channel_->closed();
  }

  /// One response may have become many, as for the members of an array.
  void begin() {
    shownRuns_ = record_.results->design().runCount();
    experiment::Record shown = record_;
    shown.results = std::make_shared<experiment::Results>(*record_.results);
    batch_.clear();
    channel_->post([runner = runner_, shown] {
      *runner->record_ = shown;
      Q_EMIT runner->replaced();
      Q_EMIT runner->progressed();
    });
  }

  void deliver() {
    const experiment::Design& design = record_.results->design();
    const bool hasGrown = std::exchange(shownRuns_, design.runCount()) != design.runCount();
    channel_->post(
        [runner = runner_, grown = hasGrown ? std::optional(design) : std::nullopt, batch = std::exchange(batch_, {})] {
          for (const experiment::Outcome& outcome : batch) {
            runner->record_->results->add(outcome);
          }
          if (grown) {
            runner->record_->results->setDesign(*grown);
            Q_EMIT runner->replaced();
          }
          Q_EMIT runner->progressed();
        });
  }

  void conclude() {
    channel_->post([runner = runner_, conclusion = record_.results->conclusion,
                    stored = QByteArray::fromStdString(experiment::writeRecord(record_))] {
      runner->record_->results->conclusion = conclusion;
      runner->stop();
      Q_EMIT runner->concluded(stored);
      Q_EMIT runner->progressed();
    });
  }

  void reject(const std::string& message) const {
    channel_->post([runner = runner_, message] {
      runner->show(nullptr);
      Q_EMIT runner->rejected(QString::fromStdString(message));
    });
  }

  ExperimentRunner* runner_;
  std::shared_ptr<Channel> channel_;
  std::shared_ptr<const Library> library_;
  script::Limits limits_;
  experiment::Record record_;
  /// Those of the design that the window has.
  std::optional<std::size_t> shownRuns_;
  std::vector<experiment::Outcome> batch_;
  QDeadlineTimer nextDelivery_;
};

ExperimentRunner::~ExperimentRunner() { stop(); }

void ExperimentRunner::start(const Document& document, experiment::Task task) {
  record_ = std::make_shared<experiment::Record>(
      experiment::continuedRecord(task, document.snapshot(), record_ ? std::optional(*record_) : std::nullopt));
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

void ExperimentRunner::show(std::shared_ptr<experiment::Record> record) {
  stop();
  record_ = std::move(record);
  Q_EMIT replaced();
  Q_EMIT progressed();
}

void ExperimentRunner::stop() {
  if (channel_) {
    std::exchange(channel_, nullptr)->close();
  }
}

} // namespace devs::gui
