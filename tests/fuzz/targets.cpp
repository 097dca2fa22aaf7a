#include "fuzz/targets.h"

#include "editing/clipboard.h"
#include "fmi/description.h"
#include "model/check.h"
#include "model/json.h"
#include "powerdevs/import.h"
#include "trace/input_csv.h"
#include "trace/journal.h"
#include "trace/number_table.h"

#include <algorithm>
#include <array>

namespace devs::test {
namespace {

void requireStableSave(const model::Model& model) {
  const std::string saved = model::writeModel(model);
  if (model::writeModel(model::readModel(saved)) != saved) {
    throw std::logic_error("saving, opening and saving again changes the file");
  }
}

std::optional<model::Model> modelIn(std::string_view bytes) {
  try {
    return model::readModel(bytes);
  } catch (const model::FormatError&) {
    return std::nullopt;
  }
}

bool readsAsTable(std::string_view bytes) {
  try {
    return trace::readTable(bytes, std::array<std::string, 2>{"time", "value"}).isList();
  } catch (const CsvError&) {
    return false;
  }
}

} // namespace

bool fuzzModel(std::string_view bytes) {
  static const Library library = Library::standard();
  const auto model = modelIn(bytes);
  if (model) {
    requireStableSave(*model);
    model::inspectModel(*model, library, {.secondsPerCall = 0.2, .memoryBytes = 32 << 20});
  }
  return model.has_value();
}

bool fuzzCsv(std::string_view bytes) {
  static const NetworkPtr network = NetworkBuilder({}, {.inputs = {"in", "arrive", "a", "b"}}).build();
  std::vector<Input> inputs;
  const bool isTable = readsAsTable(bytes);
  try {
    inputs = trace::readInputs(bytes, *network);
  } catch (const CsvError&) {
    return isTable;
  }
  const auto same = [](const Input& one, const Input& other) {
    return one.moment == other.moment && one.port == other.port && one.value == other.value;
  };
  if (!std::ranges::equal(trace::readInputs(trace::writeInputs(inputs, *network), *network), inputs, same)) {
    throw std::logic_error("a journal does not read back as it was written");
  }
  return true;
}

bool fuzzClipboard(std::string_view bytes) {
  const auto copied = modelIn(bytes);
  if (!copied) {
    return false;
  }
  model::Model model{.root = "Main", .types = {{.name = "Main"}, {.name = "Clock", .script = ""}}};
  try {
    // The second paste meets every name of the first.
    for (int paste = 0; paste < 2; ++paste) {
      pasteItems(model, "Main", *copied, freeOffset(*model.findType("Main"), *copied, [](const model::Component&) {
                   return model::Point{140, 80};
                 }));
    }
  } catch (const EditError&) {
    return false;
  }
  requireStableSave(model);
  return true;
}

bool fuzzPowerDevs(std::string_view bytes) {
  model::Model model;
  try {
    model = powerdevs::importText(QString::fromUtf8(QByteArrayView(bytes)), "0 10").model;
  } catch (const std::runtime_error&) {
    return false;
  }
  requireStableSave(model::readModel(model::writeModel(model)));
  return true;
}

bool fuzzFmuDescription(std::string_view bytes) {
  try {
    return fmi::Description(std::string(bytes)).version > 0;
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool fuzzEquations(std::string_view bytes) {
  static const AtomicTypePtr type = Library::standard().find("signal.Equations");
  const std::array<Value, 3> values{bytes, "auto", 0};
  try {
    return !type->ports({type->info().parameters, values}).outputs.empty();
  } catch (const ParameterError&) {
    return false;
  }
}

} // namespace devs::test
