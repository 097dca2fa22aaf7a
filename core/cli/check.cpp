#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/files.h"

namespace devs::cli {

int checkCommand(const QStringList& arguments) {
  Arguments call("Lists every fault of a model, without running it.");
  call.addModel();
  call.parse(arguments);
  const std::string path = call.modelPath();
  const model::BuildOptions options = call.buildOptions();

  const model::Runnable runnable = buildLoaded(path, loadModel(path), loadLibrary(), options);
  const std::size_t atomics = runnable.network->atomicCount();
  OutputFile("-").write(path + ": ready to run, with " + std::to_string(atomics) +
                        (atomics == 1 ? " atomic\n" : " atomics\n"));
  return 0;
}

} // namespace devs::cli
