#pragma once

#include "session/setup.h"
#include "trace/csv.h"

#include <QCommandLineParser>

#include <optional>
#include <stdexcept>

namespace devs::cli {

/// A wrong call, which exits with status 2.
class UsageError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// One subcommand's options. Whatever is malformed throws UsageError.
class Arguments {
public:
  explicit Arguments(const QString& description);

  /// An option with no `valueName` is a flag. Other spellings of its name follow a '|'.
  void add(const QString& name, const QString& help, const QString& valueName = {});
  void addOperand(const QString& name, const QString& help);
  /// MODEL, with --set and the script limits.
  void addModel();
  void addScriptLimits();
  /// --until, --seed, --input, --warmup and --semicolons.
  void addRunOptions();
  void addTrust();
  /// Exits after answering --help or --version.
  void parse(const QStringList& arguments);

  [[nodiscard]] bool has(const QString& name) const { return parser_.isSet(name); }
  [[nodiscard]] std::string text(const QString& name) const { return parser_.value(name).toStdString(); }
  [[nodiscard]] std::vector<std::string> texts(const QString& name) const;
  /// Neither is negative.
  [[nodiscard]] std::optional<double> number(const QString& name) const;
  [[nodiscard]] std::optional<std::uint64_t> wholeNumber(const QString& name) const;
  /// Each is given as NAME=VALUE.
  [[nodiscard]] std::vector<model::Parameter> settings(const QString& name) const;
  [[nodiscard]] std::vector<std::string> operands() const;

  [[nodiscard]] std::string modelPath() const;
  /// Reads the file of --input.
  [[nodiscard]] RunSetup runSetup(const Calendar& calendar = {}) const;
  /// A number from 0, or a time as "90 min" or "Mon 08:00".
  [[nodiscard]] std::optional<double> time(const QString& name, const Calendar& calendar) const;
  [[nodiscard]] script::Limits scriptLimits() const;
  [[nodiscard]] trace::CsvStyle csvStyle() const;
  /// Refuses a call in which one of these options names the model, the input, or the same file as another.
  void checkOutputs(const QStringList& options) const { checkOutputs(options, {modelPath()}); }
  void checkOutputs(const QStringList& options, const std::vector<std::string>& models) const;

private:
  [[nodiscard]] model::BuildOptions buildOptions() const;
  [[nodiscard]] std::optional<std::uint64_t> seed() const;

  QCommandLineParser parser_;
  bool hasRunOptions_ = false;
};

} // namespace devs::cli
