#include "powerdevs/import.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/output.h"
#include "model/json.h"

namespace devs::cli {

int importCommand(const QStringList& arguments) {
  Arguments call("Converts a PowerDEVS model, and lists what has no exact counterpart.");
  call.addOperand("FILE", "The model (*.pdm). Its end time is read from the *.stm beside it.");
  call.add("out", "Write the model here. Default: standard output.", "MODEL");
  call.parse(arguments);
  const std::string path = call.modelPath();
  call.checkOutputs({"out"}, {path});
  powerdevs::Imported imported;
  try {
    imported = powerdevs::importFile(fileNamed(path));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
  writeResults(call.has("out") ? call.text("out") : "-", true,
               [&](const files::ByteSink& sink) { sink(model::writeModel(imported.model)); });
  for (const std::string& remark : imported.remarks) {
    warn(path, remark);
  }
  return 0;
}

} // namespace devs::cli
