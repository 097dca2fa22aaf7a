#include "report/evidence.h"

#include "model/address.h"
#include "plots/plot_printing.h"
#include "trace/summary.h"

#include <QThread>

namespace devs::gui {
namespace {

/// The model, with an experiment that asks for what the Results panel shows.
std::shared_ptr<const model::Model> withOwnResults(const RunSource& source) {
  constexpr std::size_t mostRows = 100;
  const PreparedRun run = prepareRun(*source.model, *source.library, {.build = {.scriptLimits = source.limits}});
  model::Model model = *source.model;
  model.experiment = {};
  for (const trace::Summary::Row& row : trace::Summary(*run.network).rows(0)) {
    if (row.pathOfAll.empty() && model.experiment.responses.size() < mostRows) {
      model.experiment.responses.push_back(model::Address::of(row.path(*run.network)).format() + ':' + row.label);
    }
  }
  return std::make_shared<const model::Model>(std::move(model));
}

} // namespace

Evidence gatherEvidence(const RunSource& source, const std::vector<experiment::Record>& known,
                        const std::atomic<bool>& cancelled) {
  using experiment::Task;
  // This run comes first, as it refuses a model that never ends.
  Evidence evidence{{}, composePlots(source, printedWidth(reportChartSize), cancelled)};
  const bool measuresNothing =
      source.model->experiment.responses.empty() && !isSetUp(Task::Optimise, source.model->experiment);
  for (const Task task : {Task::Optimise, Task::Compare, Task::FollowOverTime}) {
    const auto model = task == Task::Compare && measuresNothing ? withOwnResults(source) : source.model;
    if (cancelled || !isSetUp(task, model->experiment)) {
      continue;
    }
    const auto earlier = std::ranges::find(known, task, &experiment::Record::task);
    evidence.records.push_back(
        continuedRecord(task, model, earlier != known.end() ? std::optional(*earlier) : std::nullopt));
    complete(evidence.records.back(), source.library, source.limits, static_cast<unsigned>(QThread::idealThreadCount()),
             [&](std::span<const experiment::Outcome> /*outcomes*/) { return !cancelled; });
  }
  return evidence;
}

} // namespace devs::gui
