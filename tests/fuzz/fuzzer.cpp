#include "fuzz/targets.h"

#include <cstdint>
#include <cstdlib>
#include <map>

/// DEVS_FUZZ names the reader: model, csv or clipboard.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace devs::test;
  static const std::map<std::string_view, bool (*)(std::string_view)> targets{
      {"model", fuzzModel}, {"csv", fuzzCsv}, {"clipboard", fuzzClipboard}};
  static const char* const name = std::getenv("DEVS_FUZZ");
  targets.at(name == nullptr ? "model" : name)({reinterpret_cast<const char*>(data), size});
  return 0;
}
