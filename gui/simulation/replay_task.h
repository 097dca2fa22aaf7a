#pragma once

#include "session/replay.h"

#include <QObject>

namespace devs::gui {

class Channel;

/// A job on a thread of its own. Destroying the task cancels it without waiting, so the job must own what it uses.
class ReplayTask : public QObject {
  Q_OBJECT

public:
  /// Runs on the job's thread, and returns what is then to run on the window's. That may destroy the task.
  using Job = std::function<std::function<void()>(Replay&)>;

  ReplayTask(std::shared_ptr<History> history, Moment end, Job job);
  ~ReplayTask() override;

Q_SIGNALS:
  /// From 0 to 1, or negative if the end is unknown.
  void progressed(double fraction);
  /// The job threw an exception. A slot may destroy the task.
  void failed(const QString& message);

private:
  std::shared_ptr<Channel> channel_;
};

/// Calls `job(Replay&)` on another thread, and then `done` with its result on this one unless the task is gone.
template <class Job, class Done>
[[nodiscard]] std::unique_ptr<ReplayTask> startReplay(std::shared_ptr<History> history, Moment end, Job job,
                                                      Done done) {
  auto bound = [job = std::move(job), done = std::move(done)](Replay& replay) -> std::function<void()> {
    auto result = std::make_shared<std::invoke_result_t<const Job&, Replay&>>(job(replay));
    return [done, result] { done(std::move(*result)); };
  };
  return std::make_unique<ReplayTask>(std::move(history), end, std::move(bound));
}

} // namespace devs::gui
