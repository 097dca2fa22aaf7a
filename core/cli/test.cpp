#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/output.h"
#include "session/model_tests.h"

#include <cstdio>

namespace devs::cli {
namespace {

struct Mark {
  std::string model;
  std::string test;
  Verdict verdict;
};

void markModel(const std::string& path, const std::optional<model::Model>& reference,
               const std::shared_ptr<const Library>& library, const TestLimits& limits, std::vector<Mark>& marks) {
  model::Model model;
  try {
    model = loadModel(path);
  } catch (const std::exception& error) {
    for (const model::Test& test : reference ? reference->tests : std::vector<model::Test>(1)) {
      marks.push_back({path, test.name, {error.what()}});
    }
    return;
  }
  if (reference) {
    model = withSettingsOf(std::move(model), *reference);
    model.tests = reference->tests;
  } else if (model.tests.empty()) {
    printError(path + ": warning: the model has no tests");
  }
  for (model::Test test : model.tests) {
    if (reference && test.type == reference->root && model.findType(test.type) == nullptr) {
      test.type.clear();
    }
    marks.push_back({path, test.name, runTest(model, test, library, limits)});
  }
}

void writeMarks(std::span<const Mark> marks, trace::CsvWriter& writer) {
  for (const char* column : {"model", "test", "result", "message"}) {
    writer.text(column);
  }
  writer.endRow();
  for (const Mark& mark : marks) {
    writer.text(mark.model);
    writer.text(mark.test);
    writer.text(mark.verdict.passed() ? "pass" : "fail");
    writer.text(mark.verdict.difference);
    writer.endRow();
  }
}

} // namespace

int testCommand(const QStringList& arguments) {
  Arguments call("Runs the tests that models hold, or marks many models against one file's tests.");
  call.addOperand("MODEL...", "The model files (*.devs.json).");
  call.add("tests", "Run this model's tests on each MODEL's types, in place of their own.", "FILE");
  call.add("out", "Write a row for each test as CSV. Default: standard output.", "CSV");
  call.add("seconds", "How long one test may take. Default: 10.", "S");
  call.add("semicolons", "Write CSV with semicolons.");
  call.addScriptLimits();
  call.addTrust();
  call.parse(arguments);
  const std::vector<std::string> paths = call.operands();
  TestLimits limits{.scripts = call.scriptLimits()};
  limits.seconds = call.number("seconds").value_or(std::max(limits.seconds, limits.scripts.secondsPerCall));
  if (paths.empty() || limits.seconds == 0) {
    throw UsageError(paths.empty() ? "a MODEL is needed" : "--seconds must be above 0");
  }
  std::vector<std::string> read = paths;
  std::ranges::copy(call.texts("tests"), std::back_inserter(read));
  call.checkOutputs({"out"}, read);

  const auto reference = call.has("tests") ? std::optional(loadModel(call.text("tests"))) : std::nullopt;
  if (reference && reference->tests.empty()) {
    throw std::runtime_error(call.text("tests") + ": the model has no tests");
  }
  const auto library = std::make_shared<const Library>(loadLibrary(call.has("trust-fmus")));
  std::vector<Mark> marks;
  for (const std::string& path : paths) {
    markModel(path, reference, library, limits, marks);
  }
  writeResults(call.has("out") ? call.text("out") : "-", true, call.csvStyle(),
               [&](trace::CsvWriter& writer) { writeMarks(marks, writer); });
  const auto passed = std::ranges::count_if(marks, &Verdict::passed, &Mark::verdict);
  printError(std::to_string(passed) + " of " + std::to_string(marks.size()) + " tests passed");
  if (anyTestAbandoned()) {
    std::fflush(nullptr);
    std::_Exit(1);
  }
  return passed == std::ssize(marks) ? 0 : 1;
}

} // namespace devs::cli
