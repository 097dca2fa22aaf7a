#include "simulation/replay.h"

#include "base/background.h"
#include "script/stuck.h"
#include "simulation/history.h"

namespace devs::gui {

Replay::Replay(std::shared_ptr<History> history, Moment end, const std::atomic<bool>& cancelled,
               std::function<void(double)> progress)
    : history_(std::move(history)), end_(end), cancelled_(cancelled), progress_(std::move(progress)) {}

Replay::~Replay() = default;

const Network& Replay::network() const { return *history_->network(); }

Simulator& Replay::start(Moment from, const Log& log) {
  from = std::min(from, end_);
  simulator_.reset();
  simulator_.emplace(history_->restore(from, from == Moment{} ? log : Log{}));
  runTo(from);
  simulator_->setLog(log);
  return *simulator_;
}

void Replay::runTo(Moment to) {
  std::atomic<bool> tick = cancelled_.load();
  const Ticker ticker(tick);
  const Ticks last = std::min(end_.time, simulator_->options().until);
  while (!advanceTo(*simulator_, std::min(to, end_), tick) && !cancelled_) {
    tick = false;
    const bool known = last > 0 && last != never;
    progress_(known ? static_cast<double>(simulator_->now().time) / static_cast<double>(last) : -1);
  }
  throwIfCancelled();
}

void Replay::throwIfCancelled() const {
  if (cancelled_) {
    throw ReplayCancelled();
  }
}

Moment Replay::checkpointBefore(Moment moment) const { return history_->checkpointAt(justBefore(moment)); }

ReplayTask::ReplayTask(std::shared_ptr<History> history, Moment end, Job job) : channel_(std::make_shared<Channel>()) {
  // `this` is used only by what the channel delivers, which is nothing once the task is gone.
  channel_->start([this, channel = channel_, history = std::move(history), end, job = std::move(job)] {
    const auto fail = [&](const std::string& message) {
      channel->post([this, message] { Q_EMIT failed(QString::fromStdString(message)); });
    };
    const script::StuckHandler stuck([&](const std::string& message, const std::string&) { fail(message); });
    Replay replay(history, end, channel->closed(),
                  [&](double fraction) { channel->post([this, fraction] { Q_EMIT progressed(fraction); }); });
    try {
      channel->post(job(replay));
    } catch (const ReplayCancelled&) {
      return;
    } catch (const std::exception& error) {
      fail(error.what());
    }
  });
}

ReplayTask::~ReplayTask() { channel_->close(); }

} // namespace devs::gui
