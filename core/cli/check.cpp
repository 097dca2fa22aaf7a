#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "experiment/study.h"

namespace devs::cli {
namespace {

/// Its faults are warnings, as the model still runs.
void checkSavedExperiment(const std::string& path, const std::shared_ptr<const model::Model>& model,
                          const std::shared_ptr<const Library>& library, const script::Limits& limits) {
  if (model->experiment.responses.empty() && model->experiment.sweeps.empty()) {
    return;
  }
  try {
    experiment::Design design = experiment::Design::of(model->experiment);
    design.build.scriptLimits = limits;
    const experiment::Study study(model, library, std::move(design));
  } catch (const std::exception& error) {
    complain(path + ": experiment: warning: " + error.what());
  }
}

} // namespace

int checkCommand(const QStringList& arguments) {
  Arguments call("Lists every fault of a model, without running it.");
  call.addModel();
  call.parse(arguments);
  const std::string path = call.modelPath();
  const model::BuildOptions options = call.buildOptions();

  const auto model = std::make_shared<const model::Model>(loadModel(path));
  const auto library = std::make_shared<const Library>(loadLibrary());
  const model::Runnable runnable = buildLoaded(path, *model, *library, options);
  checkSavedExperiment(path, model, library, options.scriptLimits);
  const std::size_t atomics = runnable.network->atomicCount();
  OutputFile("-").write(path + ": ready to run, with " + std::to_string(atomics) +
                        (atomics == 1 ? " atomic\n" : " atomics\n"));
  return 0;
}

} // namespace devs::cli
