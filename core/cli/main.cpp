#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/output.h"
#include "script/stuck.h"

#include <devs/memory.h>

#include <QCoreApplication>

#include <algorithm>
#include <array>
#include <clocale>
#include <csignal>

namespace devs::cli {
namespace {

struct Command {
  const char* name;
  const char* summary;
  int (*function)(const QStringList&);
};

constexpr std::array commands{
    Command{"run", "Run a model, and write its trace or results", runCommand},
    Command{"experiment", "Run replications and sweeps, and give confidence intervals", experimentCommand},
    Command{"optimise", "Find the best values of some parameters", optimiseCommand},
    Command{"fit", "Fit distributions to a column of measurements", fitCommand},
    Command{"check", "List a model's faults without running it", checkCommand},
    Command{"test", "Run the tests that models hold, or mark many models", testCommand},
    Command{"import", "Convert a PowerDEVS model", importCommand},
    Command{"list", "Describe the blocks that models can use", listCommand},
};

std::string overview() {
  QString text = "Usage: devs COMMAND [options]\nRuns Parallel DEVS models. devs-studio draws them.\n\nCommands:\n";
  for (const Command& command : commands) {
    text += QString("  %1%2\n").arg(command.name, -12).arg(command.summary);
  }
  return text.toStdString() + "\n'devs COMMAND --help' lists a command's options.\n";
}

int dispatch(const QStringList& arguments) {
  const QString name = arguments.value(0) == "optimize" ? "optimise" : arguments.value(0);
  if (name == "--help" || name == "-h" || name == "help") {
    print(overview());
    return 0;
  }
  if (name == "--version") {
    print("devs " DEVS_VERSION "\n");
    return 0;
  }
  const auto* command = std::ranges::find_if(commands, [&](const Command& known) { return name == known.name; });
  if (command == commands.end()) {
    printError((name.isEmpty() ? "" : "devs: there is no command '" + name.toStdString() + "'\n\n") + overview());
    return 2;
  }
  try {
    return command->function(arguments);
  } catch (const UsageError& error) {
    const std::string call = std::string("devs ") + command->name;
    printError(call + ": " + error.what() + "\nTry '" + call + " --help'.");
    return 2;
  }
}

} // namespace
} // namespace devs::cli

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  QCoreApplication::setApplicationName("devs");
  QCoreApplication::setApplicationVersion(DEVS_VERSION);
  // Qt has just adopted the user's locale, which would reach scripts and so change results.
  std::setlocale(LC_ALL, "C");
  // A closed pipe or a file size limit is then a failed write, which is reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  const devs::script::StuckHandler stuck([](const std::string& message, const std::string& /*path*/) {
    devs::cli::printError(message);
    std::_Exit(1);
  });
  devs::memoryAvailable(); // While nothing is taken.
  try {
    return devs::cli::dispatch(QCoreApplication::arguments().mid(1));
  } catch (const std::bad_alloc&) {
    const std::string mebibytes = std::to_string(devs::memoryAvailable() >> 20);
    devs::cli::printError("devs: the model needs more memory than the " + mebibytes + " MiB that this process may use");
  } catch (const std::exception& error) {
    devs::cli::printError(error.what());
  }
  return 1;
}
