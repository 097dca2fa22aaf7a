#pragma once

#include <QStringList>

/// Each subcommand takes the arguments from its own name on, and returns the exit status. It throws
/// UsageError when the call is at fault, and any other exception when the model or an input is.
namespace devs::cli {

int runCommand(const QStringList& arguments);
int experimentCommand(const QStringList& arguments);
int optimiseCommand(const QStringList& arguments);
int fitCommand(const QStringList& arguments);
int checkCommand(const QStringList& arguments);
int testCommand(const QStringList& arguments);
int importCommand(const QStringList& arguments);
int listCommand(const QStringList& arguments);

} // namespace devs::cli
