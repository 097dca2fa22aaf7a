#include "powerdevs/import.h"

#include "editing/names.h"
#include "files/files.h"
#include "model/address.h"
#include "powerdevs/counterparts.h"
#include "powerdevs/nets.h"
#include "powerdevs/spacing.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace devs::powerdevs {
namespace {

QString kindOf(const Section& atomic) {
  return QFileInfo(atomic.value("Path").replace('\\', '/')).baseName().toLower();
}

std::string plainName(const Section& section) {
  static const QRegularExpression other(R"([^\p{L}\p{N}]+)");
  const QString name = section.value("Name").replace(other, " ").trimmed().replace(' ', '_');
  return name.isEmpty() ? "unnamed" : name.toStdString();
}

/// PowerDEVS counts in twips, and its blocks are narrower than our cards.
model::Point positionOf(const Section& section) {
  const QStringList twips = section.child("Graphic").parts("Position", 2);
  const auto onGrid = [](double place) { return 20 * std::round(place / 20); };
  return {onGrid(twips[0].toInt() * 0.16), onGrid(twips[1].toInt() * 0.14)};
}

std::vector<std::string> numberedPorts(const std::string& stem, int count) {
  std::vector<std::string> names(count);
  for (int index = 0; index < count; ++index) {
    names[index] = stem + std::to_string(index + 1);
  }
  return names;
}

/// The title that a line of Gnuplot's commands gives, if any.
std::string titleIn(const QString& commands) {
  static const QRegularExpression title(R"(title\s+['"]([^'"]*))");
  return title.match(commands).captured(1).toStdString();
}

class Importer {
public:
  Imported run(const Section& root, const QString& settings) {
    runStartingJobs(root);
    addType(root, "");
    model::Model& model = result_.model;
    std::ranges::reverse(model.types);
    model.root = model.types.front().name;
    model.types.front().parameters = scilab_.parameters;
    for (const std::string& name : scilab_.used) {
      if (defaultOf(name).isNone()) {
        result_.remarks.push_back("the file does not set the Scilab variable '" + name +
                                  "'. Add it to the model's parameters");
      }
    }
    setEndTime(settings);
    std::ranges::for_each(model.types, [this](model::Type& type) { sampleResetLoopsOnce(type); });
    addRemarksAsNote(model.types.front());
    return result_;
  }

private:
  /// What a line can end at: a component, one of the type's own ports, or a scope.
  struct Node {
    std::string component{};
    std::vector<std::string> inputs{};
    std::vector<std::string> outputs{};
    /// A scope's place among the plots. Its inputs are the names of its series.
    std::optional<std::size_t> plot{};
  };

  void runStartingJobs(const Section& section) {
    if (section.title == "Atomic" && kindOf(section) == "runscilabjob") {
      const std::vector<Setting> jobs = settingsOf(section);
      for (std::size_t index = 0; index < jobs.size(); ++index) {
        for (const QString& statement :
             index == 0 ? scilab_.run(jobs[0].text) : QStringList(jobs[index].text).filter(QRegularExpression("."))) {
          result_.remarks.push_back(plainName(section) + ": this Scilab is not run: " + statement.toStdString());
        }
      }
    }
    std::ranges::for_each(section.children, [this](const Section& child) { runStartingJobs(child); });
  }

  [[nodiscard]] Value defaultOf(const std::string& name) const {
    const auto found = std::ranges::find(scilab_.parameters, name, &model::Parameter::name);
    return found != scilab_.parameters.end() ? found->value : Value();
  }

  Node addScope(const Section& atomic, int inputCount, model::Type& type) {
    const std::vector<Setting> settings = settingsOf(atomic);
    Node node{.inputs = std::vector<std::string>(inputCount), .plot = result_.model.plots.size()};
    std::string title = atomic.value("Name").toStdString();
    if (kindOf(atomic) == "gnuplot" && settings.size() > 1) {
      const std::string given = titleIn(settings[1].text);
      title = given.empty() || given == "Plot" ? title : given;
      for (std::size_t input = 0; input < node.inputs.size() && input + 2 < settings.size(); ++input) {
        node.inputs[input] = titleIn(settings[input + 2].text);
      }
    } else if (kindOf(atomic).startsWith("to")) {
      result_.remarks.push_back(plainName(atomic) + " has become a plot, and writes no file or variable");
    }
    result_.model.plots.push_back({.title = title});
    type.notes.push_back({.text = "See the plot " + title, .position = positionOf(atomic), .width = 140});
    return node;
  }

  Counterpart convertAtomic(const Section& atomic, const std::string& path, int inputCount, int outputCount) {
    const std::vector<Setting> settings = settingsOf(atomic);
    try {
      Counterpart block = counterpartOf(kindOf(atomic), settings, inputCount, scilab_);
      if (!block.difference.empty()) {
        result_.remarks.push_back(path + ' ' + block.difference);
      }
      return block;
    } catch (const std::invalid_argument& reason) {
      result_.remarks.push_back(path + " (" + atomic.value("Path").toStdString() + ") " + reason.what() +
                                ", so it is a placeholder");
    }
    Counterpart placeholder{"powerdevs." + kindOf(atomic).toStdString(),
                            {},
                            numberedPorts("in", inputCount),
                            numberedPorts("out", outputCount)};
    FreshNames names;
    for (const Setting& setting : settings) {
      placeholder.parameters.push_back(
          {names.take(plainName({.values = {{"Name", setting.name}}})), setting.text.toStdString()});
    }
    return placeholder;
  }

  Counterpart convertCoupled(const Section& coupled, const std::string& path) {
    std::set<std::string> usedOutside = std::exchange(scilab_.used, {});
    model::Type& type = addType(coupled, path);
    Counterpart block{type.name, {}, type.inputs, type.outputs};
    for (const std::string& name : scilab_.used) {
      type.parameters.push_back({name, defaultOf(name).isNone() ? Value(0) : defaultOf(name)});
      block.parameters.push_back({name, '=' + name});
    }
    scilab_.used.merge(usedOutside);
    return block;
  }

  Node addComponent(const Section& section, const std::string& name, const std::string& path, model::Type& type) {
    constexpr int mostPorts = 1000;
    static const QStringList scopes{"gnuplot", "scope", "qscope", "wxscope", "to_disk", "toscilab", "toscilab_offline"};
    const QStringList counts = section.parts("Ports", 2);
    const int inputCount = counts[0].toInt();
    const int outputCount = counts[1].toInt();
    if (std::min(inputCount, outputCount) < 0 || std::max(inputCount, outputCount) > mostPorts) {
      section.reject("a block can have up to 1,000 inputs and outputs");
    }
    const bool isAtomic = section.title == "Atomic";
    if (isAtomic && scopes.contains(kindOf(section))) {
      return addScope(section, inputCount, type);
    }
    if (isAtomic && kindOf(section) == "runscilabjob") {
      return {.inputs = std::vector<std::string>(inputCount)};
    }
    Counterpart block = isAtomic ? convertAtomic(section, path + '/' + name, inputCount, outputCount)
                                 : convertCoupled(section, path + '/' + name);
    type.components.push_back({.name = name,
                               .type = block.type,
                               .parameters = std::move(block.parameters),
                               .position = positionOf(section),
                               .flipped = section.child("Graphic").value("Direction") == "Left"});
    return {name, std::move(block.inputs), std::move(block.outputs)};
  }

  static std::vector<Node> addPorts(const Section& system, model::Type& type) {
    std::vector<Node> nodes;
    std::multimap<int, std::pair<bool, std::string>> inOrder;
    FreshNames names;
    for (const Section& port : system.children) {
      if (const bool isInput = port.title == "Inport"; isInput || port.title == "Outport") {
        const std::string name = names.take(plainName(port));
        inOrder.emplace(port.value("CoupledPort").toInt(), std::pair(isInput, name));
        type.terminals.push_back({isInput ? Side::Input : Side::Output, name, positionOf(port)});
        nodes.push_back(isInput ? Node{.outputs = {name}} : Node{.inputs = {name}});
      }
    }
    for (const auto& [number, port] : inOrder) {
      (port.first ? type.inputs : type.outputs).push_back(port.second);
    }
    return nodes;
  }

  void addWires(const Section& system, const std::array<std::vector<Node>, 2>& nodes, const std::string& path,
                model::Type& type) {
    const auto resolve = [&](const Pin& pin) -> std::pair<const Node&, std::string> {
      const std::vector<Node>& group = nodes[pin.kind == Pin::Kind::Port ? 1 : 0];
      if (pin.node >= group.size() ||
          pin.port >= (pin.sends ? group[pin.node].outputs : group[pin.node].inputs).size()) {
        system.reject("a Line of this System ends at a block or a port that is not there");
      }
      return {group[pin.node], (pin.sends ? group[pin.node].outputs : group[pin.node].inputs)[pin.port]};
    };
    for (const auto& [from, to] : wiresOf(system)) {
      const auto [sender, output] = resolve(from);
      const auto [receiver, input] = resolve(to);
      if (receiver.plot) {
        const std::string owner = sender.component.empty() ? path : path + '/' + sender.component;
        result_.model.plots[*receiver.plot].series.push_back(
            {.address = model::Address::of(owner.empty() ? "/" : owner, output).format(), .name = input});
      } else if (!input.empty()) {
        type.couplings.push_back({.from = {sender.component, output}, .to = {receiver.component, input}});
      }
    }
  }

  model::Type& addType(const Section& coupled, const std::string& path) {
    model::Type type{.name = typeNames_.take(plainName(coupled)),
                     .description = coupled.value("Description").toStdString()};
    if (!coupled.child("Parameters").values.empty()) {
      result_.remarks.push_back((path.empty() ? type.name : path) +
                                " has parameters of its own, which are not taken over");
    }
    const Section& system = coupled.child("System");
    std::array<std::vector<Node>, 2> nodes{{{}, addPorts(system, type)}};
    FreshNames names;
    for (const Section& child : system.children) {
      if (child.title == "Atomic" || child.title == "Coupled") {
        nodes[0].push_back(addComponent(child, names.take(plainName(child)), path, type));
      } else if (!QStringList{"Line", "Point", "Inport", "Outport"}.contains(child.title)) {
        result_.remarks.push_back("the " + child.title.toStdString() + " on line " + std::to_string(child.line) +
                                  " is left out");
      }
    }
    addWires(system, nodes, path, type);
    makeRoomForWires(type);
    return result_.model.types.emplace_back(std::move(type));
  }

  void setEndTime(const QString& settings) {
    const QStringList times = settings.simplified().split(' ');
    const double end = times.value(1).toDouble();
    if (end <= 0 || !std::isfinite(end)) {
      result_.remarks.emplace_back("no .stm file beside it gives an end time");
      return;
    }
    if (times.front().toDouble() != 0) {
      result_.remarks.push_back("the run starts at time 0, and not at " + times.front().toStdString());
    }
    result_.model.simulation.until = end;
    // PowerDEVS keeps time as a double, which has about this many digits.
    const int exponent = std::clamp(static_cast<int>(std::ceil(std::log10(end))) - 15, -15, 0);
    result_.model.simulation.resolution = QString("1e%1").arg(exponent).toDouble();
  }

  /// Our sample at time 0 follows its input until that settles, which one that leads to a reset may never do.
  void sampleResetLoopsOnce(model::Type& type) {
    const auto resets = [](const model::Coupling& coupling) { return coupling.to.port == "reset"; };
    if (std::ranges::none_of(type.couplings, resets)) {
      return;
    }
    for (model::Component& component : type.components) {
      const auto start = std::ranges::find(component.parameters, model::Parameter{"start", 0});
      if (component.type == "signal.SampleHold" && start != component.parameters.end()) {
        start->value = result_.model.simulation.resolution.value_or(Resolution().tick());
        result_.remarks.push_back(component.name + " samples a tick late, as it may lead to a reset");
      }
    }
  }

  void addRemarksAsNote(model::Type& root) const {
    if (result_.remarks.empty()) {
      return;
    }
    model::Note note{.text = "Imported from PowerDEVS", .width = 720};
    for (const std::string& remark : result_.remarks) {
      note.text.append("\n• ").append(remark);
    }
    for (bool isFirst = true; const model::Component& component : root.components) {
      const model::Point below{component.position->x, component.position->y + 240};
      note.position = std::exchange(isFirst, false)
                          ? below
                          : model::Point{std::min(note.position.x, below.x), std::max(note.position.y, below.y)};
    }
    root.notes.push_back(note);
  }

  Imported result_;
  Scilab scilab_;
  FreshNames typeNames_;
};

} // namespace

Imported importText(const QString& model, const QString& settings) {
  return Importer().run(Section::read(model), settings);
}

Imported importFile(const QString& path) {
  constexpr std::size_t largest = std::size_t{64} << 20;
  const auto textOf = [](const QString& name) {
    try {
      return QString::fromStdString(files::readFile(name, largest));
    } catch (const files::FileError& error) {
      throw std::runtime_error(std::string("cannot be read: ") + error.what());
    }
  };
  const QFileInfo file(path);
  const QString settings = file.dir().filePath(file.completeBaseName() + ".stm");
  return importText(textOf(path), QFileInfo(settings).isFile() ? textOf(settings) : QString());
}

} // namespace devs::powerdevs
