#include "fuzz/targets.h"

#include <QCoreApplication>

#include <cstdint>
#include <cstdlib>
#include <map>

/// The plugins are found from the program's path, which Qt knows through an application.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  static const QCoreApplication application(*argc, *argv);
  return 0;
}

/// DEVS_FUZZ names the reader.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace devs::test;
  static const std::map<std::string_view, bool (*)(std::string_view)> targets{
      {"model", fuzzModel},         {"csv", fuzzCsv},
      {"clipboard", fuzzClipboard}, {"pdm", fuzzPowerDevs},
      {"fmu", fuzzFmuDescription},  {"equations", fuzzEquations}};
  static const char* const name = std::getenv("DEVS_FUZZ");
  targets.at(name == nullptr ? "model" : name)({reinterpret_cast<const char*>(data), size});
  return 0;
}
