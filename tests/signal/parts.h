#pragma once

#include "model/json.h"
#include "signal/recorder.h"

#include <QStringList>

namespace devs::test {

struct Part {
  std::string name;
  std::string type;
  /// A JSON record, in which single quotes may stand for double ones.
  std::string parameters = "{}";
  /// For each input, "port<component" or "port<component.port".
  std::vector<std::string> inputs{};
};

inline Recorder runParts(const std::vector<Part>& parts, double until, Resolution resolution = {}) {
  NetworkBuilder builder(resolution);
  std::map<std::string, ComponentId> ids;
  for (const Part& part : parts) {
    std::string json = part.parameters;
    std::ranges::replace(json, '\'', '"');
    const Value parameters = model::readCell(json);
    const std::string type = part.type.find('.') == std::string::npos ? "signal." + part.type : part.type;
    ids[part.name] = builder.addAtomic(rootComponent, part.name, standardBlocks().find(type), parameters.fields(), {});
  }
  for (const Part& part : parts) {
    for (const std::string& input : part.inputs) {
      const QStringList words = QString::fromStdString(input).replace('.', '<').split('<');
      builder.couple(rootComponent, ids.at(words[1].toStdString()), words.value(2, "out").toStdString(), ids[part.name],
                     words[0].toStdString());
    }
  }
  return {builder.build(), {.until = resolution.ticks(until)}};
}

inline QString sentBy(const std::vector<Part>& parts, double until, const std::string& port = "out") {
  return QString::fromStdString(runParts(parts, until)[parts.back().name + "." + port].text());
}

inline QString failureOf(const std::vector<Part>& parts, double until = 1000) {
  try {
    runParts(parts, until);
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no failure";
}

inline std::string expression(const std::string& text) { return toJson(Value::record({{"expression", text}})); }

inline const Part clockRamp{"t", "Ramp"};

} // namespace devs::test
