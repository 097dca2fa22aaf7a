#pragma once

#include "session/recording.h"
#include "simulation/replay_task.h"

#include <QObject>

namespace devs::gui {

/// A run that is over, to compare others with. All but its plotted series comes from replays.
struct KeptRun {
  /// `key` is as the model's plots have it now.
  [[nodiscard]] const Series* find(const SeriesKey& key) const;
  [[nodiscard]] bool isPrevious() const { return name.isEmpty(); }
  [[nodiscard]] QString title() const { return isPrevious() ? QObject::tr("previous") : name; }

  /// Empty for the run before the last edit, which the next such run replaces.
  QString name{};
  std::shared_ptr<History> history{};
  NetworkPtr network{};
  Moment head{};
  /// How far its values hold.
  Ticks end = 0;
  /// It was not merely paused there.
  bool isComplete = false;
  Recording series{};
  /// What the plotted series were called in its own model.
  std::map<SeriesKey, SeriesKey> ownKeys{};
  std::unique_ptr<ReplayTask> filling{};
};

class KeptRuns : public QObject {
  Q_OBJECT

public:
  /// More could not be told apart in a chart.
  static constexpr std::size_t mostNamed = 8;

  /// Those with names in order, and then the previous one.
  [[nodiscard]] const std::vector<std::unique_ptr<KeptRun>>& runs() const { return runs_; }
  /// These two throw std::invalid_argument for a name that is taken, or if there are too many.
  void add(KeptRun run);
  void rename(std::size_t index, const QString& name);
  void remove(std::size_t index);
  void forgetPrevious();
  void clear();
  /// Has each run hold these series of `network`, which may be null.
  void follow(const Network* network, std::span<const SeriesKey> keys);

Q_SIGNALS:
  /// A run came or went, or was named.
  void changed();
  void seriesFilled();

private:
  void validateName(const QString& name, const KeptRun* owner) const;
  void fill(KeptRun& run, std::vector<SeriesKey> keys);

  std::vector<std::unique_ptr<KeptRun>> runs_;
};

} // namespace devs::gui
