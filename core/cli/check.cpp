#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/output.h"
#include "experiment/study.h"

#include "editing/library_copies.h"

namespace devs::cli {
namespace {

/// Its faults are warnings, as the model still runs.
void checkSavedExperiment(const std::string& path, const std::shared_ptr<const model::Model>& model,
                          const std::shared_ptr<const Library>& library, const script::Limits& limits) {
  for (const experiment::Task task : experiment::allTasks) {
    try {
      if (experiment::isSetUp(task, model->experiment)) {
        experiment::Design design = experiment::Design::of(model->experiment, task);
        design.setup.build.scriptLimits = limits;
        const experiment::Study study(model, library, std::move(design));
      }
    } catch (const std::exception& error) {
      printError(path + ": experiment: warning: " + error.what());
    }
  }
}

void checkLibraries(const std::string& path, model::Model model) {
  makeLibrariesAbsolute(model, fileNamed(path));
  if (const std::vector<model::Fault> warnings = outdatedCopyWarnings(model); !warnings.empty()) {
    printError(faultLines(path, warnings));
  }
}

} // namespace

int checkCommand(const QStringList& arguments) {
  Arguments call("Lists every fault of a model, without running it.");
  call.addModel();
  call.parse(arguments);
  const std::string path = call.modelPath();
  const RunSetup setup = call.runSetup();

  const auto model = std::make_shared<const model::Model>(loadModel(path));
  const auto library = std::make_shared<const Library>(loadLibrary().forLookingOnly());
  const PreparedRun run = prepareLoaded(path, *model, *library, setup);
  checkSavedExperiment(path, model, library, setup.build.scriptLimits);
  checkLibraries(path, *model);
  const std::size_t atomics = run.network->atomicCount();
  print(path + ": ready to run, with " + std::to_string(atomics) + (atomics == 1 ? " atomic\n" : " atomics\n"));
  return 0;
}

} // namespace devs::cli
