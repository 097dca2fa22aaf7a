#pragma once

#include "model/model.h"
#include "script/limits.h"
#include "session/frame.h"
#include "session/run_source.h"
#include "simulation/replay_task.h"

#include <QObject>

#include <functional>
#include <memory>
#include <type_traits>

namespace devs {
class Recording;
}

namespace devs::gui {

class KeptRuns;

struct Pace {
  enum class Kind : std::uint8_t { FullSpeed, RoundsPerSecond, SecondsPerUnit };
  Kind kind = Kind::FullSpeed;
  double rate = 0;

  bool operator==(const Pace&) const = default;
};

/// The window's handle on the run, which a worker thread simulates. No call waits for that thread.
class RunController : public QObject {
  Q_OBJECT

public:
  explicit RunController(QObject* parent = nullptr);
  ~RunController() override;

  void setSource(std::function<RunSource()> source);
  /// Resets the run. The variant holds until it is set again.
  void setVariant(RunVariant variant);
  [[nodiscard]] const RunVariant& variant() const;
  /// The model was edited: the run stops, and going on starts a new one, with the same input as far as it fits.
  void outdate();
  /// Whether the frame and the series come from a model that has since been edited. Show them as old, or not at all.
  [[nodiscard]] bool outdated() const;

  /// The path of the coupled component whose inside the frames describe.
  void setLevel(const std::string& path);
  /// Records the series of these plots, filling in the past of those that are new.
  void setPlots(const std::vector<model::Plot>& plots);
  void setBreakpoints(const std::vector<model::Breakpoint>& breakpoints);
  /// Follows an edit of the end time, which outdates the run only if it has gone further already.
  void setUntil(std::optional<double> until);
  void setPace(Pace pace);

  /// Each of these starts a run if there is none. At the end of a run, `run` starts again from the beginning.
  void run();
  void step();
  void stepRound();
  /// Goes back, or ahead at full speed, to the last round that is not after `moment`. See `endOfStep`.
  /// Breakpoints hold only beyond the head.
  void seek(Moment moment);
  /// The same, past any breakpoint.
  void goTo(Moment moment);
  /// After an edit: runs the model, with what was injected, to the moment that was shown, or to its end if that was.
  /// With `keepsPrevious`, the outdated run does not take the place of the previous one.
  void rerun(bool keepsPrevious = false);

  void pause();
  void stepBack();
  void stepRoundBack();
  void reset();
  /// Adds to the journal, discarding whatever was run beyond the cursor. `input` must be after the cursor.
  void inject(Input input);
  /// Starts a new run with this journal, whose ports are those of `network`. It outlasts `reset`.
  void setInput(NetworkPtr network, std::vector<Input> inputs);
  void forgetInput();

  /// Running from the call of any move until its frame has come.
  [[nodiscard]] RunState state() const;
  /// The latest one.
  [[nodiscard]] const Frame& frame() const;
  /// Up to date when `frameReady`, `seriesFilled` or `cleared` is emitted.
  [[nodiscard]] const Recording& series() const;
  /// The bytes that the process may hold before the run fails. 0 if there is no run.
  [[nodiscard]] std::size_t memoryLimit() const;
  /// What the user injected, in order.
  [[nodiscard]] const std::vector<Input>& journal() const;

  [[nodiscard]] KeptRuns& kept() const;
  /// Keeps the run as far as it has gone, outdated or not. Throws std::invalid_argument as `KeptRuns::add` does.
  void keep(const QString& name);

  /// As `startReplay`, over the run so far. If there is none, it covers a whole run of the model as it is now.
  template <class Job, class Done> [[nodiscard]] std::unique_ptr<ReplayTask> replay(Job job, Done done) {
    auto [history, end] = replayed(false);
    return startReplay(std::move(history), end, std::move(job), std::move(done));
  }
  /// The same, always for a whole run of the model as it is now, with the input that an edit left for it.
  template <class Job, class Done> [[nodiscard]] std::unique_ptr<ReplayTask> replayAfresh(Job job, Done done) {
    auto [history, end] = replayed(true);
    return startReplay(std::move(history), end, std::move(job), std::move(done));
  }

Q_SIGNALS:
  /// At most about 30 times a second, and once with an empty frame on a reset.
  void frameReady(const devs::Frame& frame);
  /// The past of newly plotted series has arrived.
  void seriesFilled();
  /// `state()`, `outdated()` or `variant()` changed.
  void stateChanged();
  /// Nothing after `moment` holds any more, because of an injection. Drop what was derived from it.
  void futureDiscarded(devs::Moment moment);
  /// The run is gone, and so is all that was derived from it. A new one may follow at once.
  void cleared();
  /// A run failed or a model was refused. `frame().failure` has the details.
  void failed();
  /// Some of the last run's input does not fit the edited model.
  void inputLeftOut(const std::vector<std::string>& reasons);

private:
  [[nodiscard]] std::pair<std::shared_ptr<History>, Moment> replayed(bool afresh) const;

  struct Private;
  std::unique_ptr<Private> private_;
};

} // namespace devs::gui
