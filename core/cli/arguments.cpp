#include "cli/arguments.h"

#include "cli/loading.h"
#include "cli/output.h"
#include "model/address.h"
#include "model/json.h"

#include <QCoreApplication>
#include <QFileInfo>

#include <cmath>
#include <filesystem>

namespace devs::cli {
namespace {

bool sameFile(const std::filesystem::path& one, const std::filesystem::path& other) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::exists(one, ignored)) {
    return fs::is_regular_file(one, ignored) && fs::equivalent(one, other, ignored);
  }
  return fs::weakly_canonical(fs::absolute(one), ignored) == fs::weakly_canonical(fs::absolute(other), ignored);
}

bool mayClash(const std::string& one, const std::string& other) {
  return sameFile(one, other) || sameFile(one + unfinishedSuffix, other) || sameFile(one, other + unfinishedSuffix);
}

/// Opening an output empties it, so all are tried before the first is opened.
void requireWritable(const std::string& path) {
  const QFileInfo file(fileNamed(path));
  const QFileInfo folder(file.absolutePath());
  const auto fail = [&](std::errc reason) {
    throw std::runtime_error(path + ": cannot be written: " + std::make_error_code(reason).message());
  };
  if (file.isDir()) {
    fail(std::errc::is_a_directory);
  }
  if (!folder.exists()) {
    fail(std::errc::no_such_file_or_directory);
  }
  if (!(file.exists() ? file : folder).isWritable()) {
    fail(std::errc::permission_denied);
  }
}

} // namespace

Arguments::Arguments(const QString& description) {
  parser_.setApplicationDescription(description);
  parser_.addOption({{"h", "help"}, "Show this help."});
  add("version", "Show the version.");
}

void Arguments::add(const QString& name, const QString& help, const QString& valueName) {
  parser_.addOption({name.split('|'), help, valueName});
}

void Arguments::addOperand(const QString& name, const QString& help) { parser_.addPositionalArgument(name, help); }

void Arguments::addModel() {
  addOperand("MODEL", "The model file (*.devs.json).");
  add("set", "Set a root parameter (days=3) or a component's (/door.period=2). May be repeated.", "NAME=VALUE");
  addScriptLimits();
}

void Arguments::addScriptLimits() {
  add("script-seconds", "How long one call of a script may take. Default: 10.", "S");
  add("script-memory", "How much memory a run's scripts may use, in MiB. Default: 2048.", "MIB");
}

void Arguments::addRunOptions() {
  hasRunOptions_ = true;
  add("memory", "Fail a run once the program holds this much memory. Default: 3/4 of what it may use.", "MiB");
  add("until", "End after the step at this time, in place of the model's end time.", "T");
  add("seed", "Seed the random streams, in place of the model's seed.", "N");
  add("input", "Feed the model from a CSV file with the columns time, port and value.", "CSV");
  add("warmup", "Leave what happens before this time out of the statistics. Default: the model's warm-up.", "T");
  add("semicolons", "Write CSV with semicolons and decimal commas.");
  addTrust();
}

void Arguments::addTrust() { add("trust-fmus", "Run the model's FMUs, which are native code."); }

void Arguments::parse(const QStringList& arguments) {
  if (!parser_.parse(arguments)) {
    throw UsageError(parser_.errorText().toStdString());
  }
  if (has("version")) {
    print("devs " + QCoreApplication::applicationVersion().toStdString() + "\n");
    std::exit(0);
  }
  if (has("help")) {
    const QString help = parser_.helpText();
    const QString usage = "Usage: devs " + arguments.first() + help.mid(help.indexOf(" [options]"));
    print(usage.toStdString());
    std::exit(0);
  }
}

std::vector<std::string> Arguments::texts(const QString& name) const {
  std::vector<std::string> texts;
  for (const QString& value : parser_.values(name)) {
    texts.push_back(value.toStdString());
  }
  return texts;
}

std::optional<double> Arguments::number(const QString& name) const {
  if (!has(name)) {
    return std::nullopt;
  }
  bool valid = false;
  const double number = parser_.value(name).toDouble(&valid);
  if (!valid || std::isnan(number) || number < 0) {
    throw UsageError("--" + name.toStdString() + " needs a number from 0, such as 2.5, not '" + text(name) + "'");
  }
  return number;
}

std::optional<double> Arguments::time(const QString& name, const Calendar& calendar) const {
  try {
    if (const std::optional<Calendar::Reading> reading = calendar.read(text(name)); reading && reading->time >= 0) {
      return reading->time;
    }
  } catch (const std::invalid_argument& error) {
    throw UsageError("--" + name.toStdString() + " has the time '" + text(name) + "', but " + error.what());
  }
  return number(name);
}

std::optional<std::uint64_t> Arguments::wholeNumber(const QString& name) const {
  if (!has(name)) {
    return std::nullopt;
  }
  bool valid = false;
  const std::uint64_t number = parser_.value(name).toULongLong(&valid);
  if (!valid) {
    throw UsageError("--" + name.toStdString() + " needs a whole number from 0, not '" + text(name) + "'");
  }
  return number;
}

std::optional<std::uint64_t> Arguments::seed() const {
  // A model file's seed may be negative, so this one may be too.
  const std::int64_t negative = parser_.value("seed").toLongLong();
  return negative < 0 ? static_cast<std::uint64_t>(negative) : wholeNumber("seed");
}

std::vector<std::string> Arguments::operands() const {
  std::vector<std::string> operands;
  for (const QString& operand : parser_.positionalArguments()) {
    operands.push_back(operand.toStdString());
  }
  return operands;
}

std::string Arguments::modelPath() const {
  const auto all = operands();
  if (all.size() != 1) {
    throw UsageError(all.empty() ? "name a MODEL file" : "name one MODEL file: '" + all[1] + "' is one too many");
  }
  return all[0];
}

std::vector<model::Parameter> Arguments::settings(const QString& name) const {
  std::vector<model::Parameter> settings;
  for (const std::string& setting : texts(name)) {
    const auto [address, value] = model::splitSetting(setting);
    if (!value || address.empty()) {
      throw UsageError("--" + name.toStdString() + " needs NAME=VALUE, not '" + setting + "'");
    }
    settings.push_back({model::overrideName(address), model::readCell(*value)});
  }
  return settings;
}

model::BuildOptions Arguments::buildOptions() const {
  return {.overrides = settings("set"), .scriptLimits = scriptLimits()};
}

script::Limits Arguments::scriptLimits() const {
  script::Limits limits;
  limits.secondsPerCall = number("script-seconds").value_or(limits.secondsPerCall);
  if (const auto mebibytes = wholeNumber("script-memory")) {
    limits.memoryBytes = std::min<std::uint64_t>(*mebibytes, SIZE_MAX >> 21) << 20;
  }
  if (const auto mebibytes = hasRunOptions_ ? wholeNumber("memory") : std::nullopt) {
    if (*mebibytes == 0) {
      throw UsageError("--memory must be above 0");
    }
    limits.processBytes = std::min<std::uint64_t>(*mebibytes, SIZE_MAX >> 22) << 20;
  }
  if (limits.secondsPerCall == 0 || limits.memoryBytes == 0) {
    throw UsageError("--script-seconds and --script-memory must be above 0");
  }
  return limits;
}

RunSetup Arguments::runSetup(const Calendar& calendar) const {
  RunSetup setup{.build = buildOptions()};
  if (hasRunOptions_) {
    setup.seed = seed();
    setup.build.until = time("until", calendar);
    setup.warmup = time("warmup", calendar);
    if (has("input")) {
      setup.input = loadBytes(text("input"));
    }
  }
  return setup;
}

trace::CsvStyle Arguments::csvStyle() const {
  return has("semicolons") ? trace::CsvStyle::Semicolon : trace::CsvStyle::Comma;
}

void Arguments::checkOutputs(const QStringList& options, const std::vector<std::string>& models) const {
  std::vector<std::pair<std::string, std::string>> taken(models.size());
  std::ranges::transform(models, taken.begin(), [](const std::string& path) { return std::pair(path, "the model"); });
  if (hasRunOptions_ && has("input")) {
    taken.emplace_back(text("input"), "the input");
  }
  if (std::ranges::count_if(options, [&](const QString& option) { return text(option) == "-"; }) > 1) {
    throw UsageError("only one of --" + options.join(", --").toStdString() + " can go to standard output");
  }
  for (const QString& option : options) {
    if (!has(option) || text(option) == "-") {
      continue;
    }
    const std::string flag = "--" + option.toStdString();
    if (text(option).empty()) {
      throw UsageError(flag + " needs a file, or - for standard output");
    }
    const auto clash =
        std::ranges::find_if(taken, [&](const auto& file) { return mayClash(file.first, text(option)); });
    if (clash != taken.end()) {
      throw UsageError(flag + " would overwrite " + clash->second + ", " + clash->first);
    }
    taken.emplace_back(text(option), "the file of " + flag);
    requireWritable(text(option));
  }
}

} // namespace devs::cli
