#include "description.h"

#include <QString>
#include <QStringList>
#include <QSysInfo>

#include <algorithm>
#include <cmath>
#include <map>
#include <pugixml.hpp>
#include <stdexcept>

namespace devs::fmi {
namespace {

using Element = pugi::xml_node;
using ElementsByReference = std::map<unsigned, Element>;

const std::map<std::string_view, DataType> dataTypes{
    {"Real", DataType::Float64},    {"Integer", DataType::Int32}, {"Float32", DataType::Float32},
    {"Float64", DataType::Float64}, {"Int8", DataType::Int8},     {"UInt8", DataType::UInt8},
    {"Int16", DataType::Int16},     {"UInt16", DataType::UInt16}, {"Int32", DataType::Int32},
    {"UInt32", DataType::UInt32},   {"Int64", DataType::Int64},   {"UInt64", DataType::UInt64},
    {"Boolean", DataType::Boolean}, {"String", DataType::String}};

bool isReal(DataType type) { return type == DataType::Float32 || type == DataType::Float64; }

Value fittedItem(DataType type, const Value& value) {
  if (type == DataType::String) {
    return value.isText() ? value : throw std::invalid_argument("needs a text, and not " + toJson(value));
  }
  const std::optional<double> level = levelOf(value);
  if (!level) {
    throw std::invalid_argument("needs a number, true or false, and not " + toJson(value));
  }
  if (isReal(type) || type == DataType::Boolean) {
    return isReal(type) ? Value(*level) : Value(*level != 0);
  }
  const int rank = static_cast<int>(type) - static_cast<int>(DataType::Int8);
  const bool isSigned = rank % 2 == 0;
  const int bits = 8 << (rank / 2);
  const double beyond = std::ldexp(1, isSigned || bits == 64 ? bits - 1 : bits);
  if (*level != std::floor(*level) || *level >= beyond || *level < (isSigned ? -beyond : 0)) {
    throw std::invalid_argument("needs a whole number that fits " + std::to_string(bits) + " bits, and not " +
                                toText(*level));
  }
  return value.isNumber() ? Value(value.integer()) : Value(static_cast<std::int64_t>(*level));
}

Value readStart(const FmuVariable& variable, Element element) {
  std::vector<Value> items;
  for (const Element start : element.children("Start")) {
    items.emplace_back(start.attribute("value").as_string());
  }
  const pugi::xml_attribute written = element.attribute("start");
  if (variable.type == DataType::String && !written.empty()) {
    items.emplace_back(written.as_string());
  } else {
    for (const QString& word : QString(written.as_string()).simplified().split(' ', Qt::SkipEmptyParts)) {
      if (variable.type == DataType::Boolean) {
        items.emplace_back(word == "true" || word == "1");
      } else {
        items.push_back(isReal(variable.type) ? Value(word.toDouble()) : Value(word.toLongLong()));
      }
    }
  }
  if (items.empty()) {
    return {};
  }
  return variable.isArray ? Value::list(std::move(items)) : items.front();
}

void readDimensions(Element element, const ElementsByReference& all, FmuVariable& variable) {
  constexpr std::size_t mostItems = 10'000'000;
  for (const Element dimension : element.children("Dimension")) {
    const pugi::xml_attribute reference = dimension.attribute("valueReference");
    const auto found = reference.empty() ? all.end() : all.find(reference.as_uint());
    const Element giver = found != all.end() ? found->second : dimension;
    variable.isArray = true;
    variable.count *= std::min<std::size_t>(giver.attribute("start").as_ullong(), mostItems + 1);
    if (variable.count > mostItems) {
      throw std::runtime_error("has more than ten million items in '" + variable.name + "'");
    }
  }
}

void addVariable(Element element, const ElementsByReference& all, Description& into) {
  const Element typed = into.version == 2
                            ? element.find_child([](Element child) { return child.type() == pugi::node_element; })
                            : element;
  FmuVariable variable{element.attribute("name").as_string(), element.attribute("valueReference").as_uint()};
  variable.accessor = typed.name();
  if (variable.accessor == "Enumeration") {
    variable.accessor = into.version == 2 ? "Integer" : "Int64";
  }
  const std::string_view causality = element.attribute("causality").as_string();
  const std::string_view variability = element.attribute("variability").as_string("continuous");
  if (!dataTypes.contains(variable.accessor) || causality == "structuralParameter") {
    return;
  }
  variable.type = dataTypes.at(variable.accessor);
  variable.isContinuous = isReal(variable.type) && variability == "continuous";
  readDimensions(element, all, variable);
  variable.start = readStart(variable, typed);
  if (causality == "output") {
    into.outputs.push_back(variable);
  }
  if (causality == "input" || causality == "parameter") {
    (causality == "input" ? into.inputs : into.parameters).push_back(variable);
  } else if (!variable.start.isNone() && variability != "constant") {
    into.states.push_back(variable);
  }
}

} // namespace

Value FmuVariable::fitted(const Value& value) const {
  if (!isArray) {
    return fittedItem(type, value);
  }
  if (!value.isList() || value.items().size() != count) {
    throw std::invalid_argument("needs a list of " + std::to_string(count));
  }
  std::vector<Value> items(count);
  std::ranges::transform(value.items(), items.begin(), [this](const Value& item) { return fittedItem(type, item); });
  return Value::list(std::move(items));
}

Description::Description(const std::string& xml) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(xml.data(), xml.size()); !parsed) {
    throw std::runtime_error("has a damaged modelDescription.xml: " + std::string(parsed.description()) + " at byte " +
                             std::to_string(parsed.offset));
  }
  const Element root = document.child("fmiModelDescription");
  const std::string written = root.attribute("fmiVersion").as_string("unknown");
  if (!written.starts_with("2.") && !written.starts_with("3.")) {
    throw std::runtime_error("is of FMI version " + written + ". Export it for FMI 2 or 3");
  }
  version = written.front() - '0';
  const Element kind = root.child("CoSimulation");
  if (kind.empty()) {
    throw std::runtime_error("is not for co-simulation. Export it as a co-simulation FMU");
  }
  const auto can = [&](const char* capability) { return kind.attribute(capability).as_bool(); };
  token = root.attribute(version == 2 ? "guid" : "instantiationToken").as_string();
  const std::string processor = QSysInfo::buildCpuArchitecture().replace("arm64", "aarch64").toStdString();
  binary = "binaries/" + (version == 2 ? "linux64" : processor + "-linux") + '/' +
           kind.attribute("modelIdentifier").as_string() + ".so";
  if (const double suggested = root.child("DefaultExperiment").attribute("stepSize").as_double(); suggested > 0) {
    step = suggested;
  }
  savesState = version == 2 ? can("canGetAndSetFMUstate") && can("canSerializeFMUstate")
                            : can("canGetAndSetFMUState") && can("canSerializeFMUState");
  variesSteps = can("canHandleVariableCommunicationStepSize");
  offersEvents = can("hasEventMode") && variesSteps;
  isOncePerProcess = can("canBeInstantiatedOnlyOncePerProcess");
  ElementsByReference all;
  for (const Element element : root.child("ModelVariables")) {
    all[element.attribute("valueReference").as_uint()] = element;
  }
  for (const Element element : root.child("ModelVariables")) {
    addVariable(element, all, *this);
  }
}

} // namespace devs::fmi
