#include "simulation/kept_runs.h"

#include "session/counterparts.h"
#include "session/series_recorder.h"

namespace devs::gui {

const Series* KeptRun::find(const SeriesKey& key) const {
  const auto own = ownKeys.find(key);
  return series.find(own == ownKeys.end() ? key : own->second);
}

void KeptRuns::validateName(const QString& name, const KeptRun* owner) const {
  std::size_t named = 0;
  for (const auto& run : runs_) {
    if (run.get() != owner && run->name == name) {
      throw std::invalid_argument(tr("A run is kept as “%1” already.").arg(name).toStdString());
    }
    named += run.get() != owner && !run->isPrevious() ? 1 : 0;
  }
  if (named == mostNamed) {
    throw std::invalid_argument(tr("At most %1 runs can be kept. Remove one first.").arg(mostNamed).toStdString());
  }
}

void KeptRuns::add(KeptRun run) {
  if (run.isPrevious()) {
    std::erase_if(runs_, std::mem_fn(&KeptRun::isPrevious));
  } else {
    validateName(run.name, nullptr);
  }
  runs_.insert(std::ranges::find_if(runs_, &KeptRun::isPrevious), std::make_unique<KeptRun>(std::move(run)));
  Q_EMIT changed();
}

void KeptRuns::rename(std::size_t index, const QString& name) {
  validateName(name, runs_.at(index).get());
  runs_[index]->name = name;
  Q_EMIT changed();
}

void KeptRuns::remove(std::size_t index) {
  runs_.erase(runs_.begin() + static_cast<std::ptrdiff_t>(index));
  Q_EMIT changed();
}

void KeptRuns::forgetPrevious() {
  if (std::erase_if(runs_, std::mem_fn(&KeptRun::isPrevious)) > 0) {
    Q_EMIT changed();
  }
}

void KeptRuns::clear() {
  runs_.clear();
  Q_EMIT changed();
}

void KeptRuns::follow(const Network* network, std::span<const SeriesKey> keys) {
  for (const auto& run : runs_) {
    if (network != nullptr) {
      const Counterparts counterparts(*network, *run->network);
      run->ownKeys.clear();
      for (const SeriesKey& key : keys) {
        run->ownKeys[key] = {counterparts.ofAddress(key.address), key.source};
      }
    }
    std::vector<SeriesKey> wanted;
    for (const SeriesKey& key : keys) {
      wanted.push_back(run->ownKeys.try_emplace(key, key).first->second);
    }
    if (network != nullptr) {
      run->series.keepOnly(wanted);
    }
    std::erase_if(wanted, [&](const SeriesKey& key) {
      return run->series.find(key) != nullptr || !run->series.rejection(key).empty();
    });
    run->filling.reset();
    if (!wanted.empty()) {
      fill(*run, std::move(wanted));
    }
  }
}

void KeptRuns::fill(KeptRun& run, std::vector<SeriesKey> keys) {
  run.filling = startReplay(
      run.history, run.head, [keys = std::move(keys)](Replay& replay) { return recordSeries(replay, keys); },
      [this, &run](Recording filled) {
        run.series.adopt(std::move(filled));
        Q_EMIT seriesFilled();
      });
}

} // namespace devs::gui
