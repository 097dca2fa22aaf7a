#include "session/bench.h"

#include "editing/names.h"
#include "editing/types.h"
#include "model/faults.h"

#include <algorithm>
#include <deque>
#include <ranges>

namespace devs {
namespace {

/// The names that lead to the outermost component of a type, or a made-up one if it has none.
std::vector<std::string> namesLeadingTo(const model::Model& model, const std::string& wanted) {
  std::unordered_set<std::string_view> seen{model.root};
  using Way = std::pair<std::vector<std::string>, const model::Type*>;
  for (std::deque<Way> pending{{{}, model.findType(model.root)}}; !pending.empty(); pending.pop_front()) {
    const auto& [names, type] = pending.front();
    for (const model::Component& component :
         type != nullptr ? std::span(type->components) : std::span<const model::Component>()) {
      if (!seen.insert(component.type).second || !model::isName(component.name)) {
        continue;
      }
      std::vector<std::string> longer = names;
      longer.push_back(IndexedName{component.name, Indices(component.sizes().size(), 1)}.format());
      if (component.type == wanted) {
        return longer;
      }
      pending.emplace_back(std::move(longer), model.findType(component.type));
    }
  }
  return {freshComponentName({}, wanted)};
}

/// Returns false if the type lacks one of them.
bool setDefaults(model::Type* type, const std::vector<model::Parameter>& parameters) {
  return type == nullptr || std::ranges::all_of(parameters, [&](const model::Parameter& given) {
           const auto declared = std::ranges::find(type->parameters, given.name, &model::Parameter::name);
           if (declared != type->parameters.end()) {
             declared->value = given.value;
           }
           return declared != type->parameters.end();
         });
}

std::vector<Bench::Message> readRows(const Value& rows, const std::string& key, const Network& network) {
  if (!rows.isNone() && !rows.isList()) {
    throw std::invalid_argument("'" + key + "' must be a list of rows");
  }
  std::vector<Bench::Message> messages;
  for (const Value& row : rows.isList() ? rows.items() : std::span<const Value>()) {
    const std::string place = "row " + std::to_string(messages.size() + 1) + " of '" + key + "'";
    if (!row.isList() || row.items().size() < 2 || row.items().size() > 3 || !row.items()[1].isText()) {
      throw std::invalid_argument(place + " must hold a time, a port and perhaps a value, not " + toJson(row));
    }
    const Value& written = row.items()[0];
    const auto clock = written.isText() ? network.calendar().read(written.text()) : std::nullopt;
    const Value time = clock ? Value(clock->time) : written;
    if (!time.isNumber() || !(time.number() >= 0) || network.resolution().ticks(time.number()) >= tooFar) {
      throw std::invalid_argument(place + " has " + toJson(written) + ", which is no time of this model");
    }
    messages.push_back({network.resolution().ticks(time.number()), row.items()[1].text(),
                        row.items().size() > 2 ? row.items()[2] : Value()});
  }
  return messages;
}

Endpoint portNamed(const Network& network, ComponentId component, Side side, const std::string& name) {
  if (const std::optional<Endpoint> port = network.findPort(component, side, name)) {
    return *port;
  }
  model::NearestName nearest(name);
  const Ports& ports = network.ports(component);
  std::ranges::for_each(side == Side::Input ? ports.inputs : ports.outputs,
                        [&](const std::string& known) { nearest.offer(known); });
  throw std::invalid_argument((side == Side::Input ? "there is no input " : "there is no output ") +
                              model::quote(name) + nearest.hint());
}

} // namespace

Bench::Bench(const model::Model& whole, const model::Test& asked)
    : test(asked), model{.root = whole.root, .simulation = whole.simulation, .folder = whole.folder}, path("/") {
  const std::string subject = test.type.empty() ? whole.root : test.type;
  model.simulation.until = test.until ? test.until : whole.simulation.until;
  model.simulation.warmup.reset();
  for (const model::Type* type : typesWithin(whole, std::array{subject})) {
    model.types.push_back(*type);
  }
  const model::Type* own = whole.findType(subject);
  if (subject == whole.root && setDefaults(model.findType(subject), test.parameters)) {
    return;
  }
  const bool isCoupled = own != nullptr && own->isCoupled();
  const std::vector<std::string> outputs = isCoupled ? own->outputs : std::vector<std::string>();
  const std::vector<std::string> names = namesLeadingTo(whole, subject);
  model::Component inner{.type = subject,
                         .parameters = test.parameters,
                         .confluence = test.confluence,
                         .streamPath = std::vector<std::string>(isCoupled ? 0 : 1, "subject")};
  FreshNames fresh = FreshNames::forTypes(whole);
  path.clear();
  for (const std::string& name : std::views::reverse(names)) {
    path.insert(0, '/' + name);
    inner.name = name;
    model::Type holder{.name = fresh.take("Bench"), .outputs = outputs, .components = {inner}};
    for (const std::string& port : outputs) {
      holder.couplings.push_back({.from = {name, port}, .to = {"", port}});
    }
    inner = {.type = holder.name, .streamPath = std::vector<std::string>()};
    model.types.push_back(std::move(holder));
  }
  model.root = inner.type;
}

ComponentId Bench::senderIn(const Network& network) const {
  const ComponentId subject = network.find(path).value();
  return network.type(subject) != nullptr ? subject : rootComponent;
}

std::vector<Input> Bench::inputsFor(const Network& network) const {
  std::vector<Input> inputs;
  for (const Message& row : readRows(test.input, "input", network)) {
    const Endpoint port = portNamed(network, network.find(path).value(), Side::Input, row.port);
    inputs.push_back({{row.time, 1}, port, row.value.isNone() ? Value(true) : row.value});
  }
  return inputs;
}

std::vector<Bench::Message> Bench::expectedOf(const Network& network) const {
  std::vector<Message> expected = readRows(test.expect, "expect", network);
  for (const Message& row : expected) {
    portNamed(network, senderIn(network), Side::Output, row.port);
  }
  std::ranges::stable_sort(expected, {}, &Message::time);
  return expected;
}

PreparedRun Bench::prepare(const Library& library, const script::Limits& limits) const {
  if (!test.type.empty() && test.type.find('.') == std::string::npos && model.findType(test.type) == nullptr) {
    throw std::invalid_argument("the model has no type " + model::quote(test.type));
  }
  PreparedRun run = prepareRun(model, library, {.build = {.scriptLimits = limits}});
  run.options.strict = true;
  run.inputs = inputsFor(*run.network);
  return run;
}

} // namespace devs
