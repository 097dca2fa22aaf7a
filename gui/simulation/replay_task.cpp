#include "simulation/replay_task.h"

#include "base/background.h"
#include "script/stuck.h"

namespace devs::gui {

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
