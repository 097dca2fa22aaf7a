#include "model/shape.h"

#include <algorithm>

namespace devs::model {

namespace {

NameIndex indexOf(const std::vector<std::string>& names) {
  NameIndex index;
  for (std::size_t position = 0; position < names.size(); ++position) {
    index.add(names[position], position);
  }
  return index;
}

bool isLive(const Definition& definition, std::uint32_t parameter) {
  return definition.source != nullptr ? !definition.isCoupled() : definition.atomic->info().parameters[parameter].live;
}

/// Turns one coupling into a link, or reports why it cannot be one.
class CouplingResolver {
public:
  CouplingResolver(Shape& shape, const Contents& contents, const Coupling& coupling, Faults& faults)
      : shape_(shape), type_(*shape.definition->source), contents_(contents), coupling_(coupling), faults_(faults) {}

  void run() {
    const std::optional<Located> from = locate(true);
    const std::optional<Located> to = locate(false);
    const bool joinsArrays = from && to && from->isWhole() && to->isWhole();
    std::optional<Shape::Fan> senders = from ? fanOf(*from, true, to) : std::nullopt;
    std::optional<Shape::Fan> receivers = to ? fanOf(*to, false, from) : std::nullopt;
    if (!senders || !receivers || !fitsPattern(*from, *to)) {
      return;
    }
    if (from->needsNumber(*to) || to->needsNumber(*from)) {
      shape_.startCouplings.push_back(&coupling_);
      return;
    }
    Shape::Link link{senders->first, receivers->first};
    if (senders->steps || receivers->steps) {
      std::optional<Pairs> pairs = joinsArrays ? pairsOf(*from, *to) : Pairs((senders->steps ? from : to)->span->shape);
      if (!pairs) {
        return;
      }
      link.bundle =
          std::make_shared<Shape::Bundle>(Shape::Bundle{std::move(*senders), std::move(*receivers), std::move(*pairs)});
    }
    shape_.couplingCount += link.bundle ? link.bundle->pairs.bound() : 1;
    shape_.links.push_back(std::move(link));
  }

private:
  struct Located {
    [[nodiscard]] bool isWhole() const { return span != nullptr && span->isArray() && end->member.empty(); }
    [[nodiscard]] bool isPopulation() const { return span != nullptr && span->isPopulation; }
    [[nodiscard]] bool hasMark() const { return !isWhole() && end->port.find('#') != std::string::npos; }
    [[nodiscard]] bool needsNumber(const Located& other) const {
      return isPopulation() && (!isWhole() || other.hasMark());
    }

    const End* end;
    /// Null for the type's own port.
    const Span* span;
    /// Its one part, or its first.
    ComponentId component;
  };

  std::nullopt_t reject(const char* key, std::string message) {
    faults_.error(Place::of(type_, coupling_) / key, std::move(message));
    return std::nullopt;
  }

  std::optional<Located> locate(bool isStart) {
    const End& end = isStart ? coupling_.from : coupling_.to;
    if (end.component.empty()) {
      return Located{&end, nullptr, 0};
    }
    const auto found = shape_.definition->components.find(end.component);
    if (!found) {
      return reject(isStart ? "from" : "to", "there is no component " + quote(end.component) +
                                                 faults_.hint(end.component, type_.components, &Component::name));
    }
    const Span& span = contents_.spans[*found];
    if (!span.isKnown) {
      return std::nullopt;
    }
    const std::optional<std::uint32_t> number = end.member.empty() ? 1 : span.shape.numberOf(end.member);
    if (!number) {
      return reject(isStart ? "from" : "to",
                    "there is no member " + quote(IndexedName{end.component, end.member}.format()) + ": " +
                        quote(end.component) + (span.isArray() ? " has " + span.shape.format() : " is no array"));
    }
    return Located{&end, &span, span.first + (span.isPopulation ? 1 : *number)};
  }

  std::optional<Shape::Fan> fanOf(const Located& own, bool isStart, const std::optional<Located>& other) {
    const bool steps = own.isWhole() && !own.isPopulation();
    const bool isNumbered = own.hasMark() && (!other || other->isWhole());
    if (isNumbered && !other) {
      return std::nullopt;
    }
    const auto members = contents_.parts.subspan(steps ? own.span->first : 0, steps ? own.span->width() : 0);
    if (!isNumbered && std::ranges::adjacent_find(members, std::not_equal_to()) == members.end()) {
      const std::optional<Endpoint> first = findPort(own.component, *own.end, isStart);
      return first ? std::optional(Shape::Fan{*first, steps}) : std::nullopt;
    }
    Shape::Fan fan{.first = {own.component}, .steps = steps};
    End end = *own.end;
    for (std::uint32_t number = 1; number <= (isNumbered ? *other : own).span->shape.count(); ++number) {
      if (isNumbered) {
        end.port = std::string(own.end->port).replace(own.end->port.find('#'), 1, std::to_string(number));
      } else {
        end.member = own.span->shape.indicesOf(number);
      }
      const std::optional<Endpoint> port = findPort(own.component + (steps ? number - 1 : 0), end, isStart);
      if (!port) {
        return std::nullopt;
      }
      fan.each.push_back(*port);
    }
    return fan;
  }

  bool fitsPattern(const Located& from, const Located& to) {
    const bool joinsArrays = from.isWhole() && to.isWhole();
    std::string problem;
    if (!joinsArrays && coupling_.pattern) {
      problem = "a pattern is for a coupling between two arrays";
    } else if (joinsArrays && (from.isPopulation() || to.isPopulation()) && coupling_.pattern != Pattern::All) {
      problem = "between a population and an array, the pattern must be 'all'";
    } else if (!coupling_.edges.isNone() && coupling_.pattern != Pattern::Edges) {
      problem = "'edges' needs the pattern 'edges'";
    } else if (!coupling_.offsets.isNone() && coupling_.pattern != Pattern::Offsets) {
      problem = "'offsets' needs the pattern 'offsets'";
    } else if (coupling_.bothWays && coupling_.pattern != Pattern::Edges) {
      problem = "'both_ways' needs the pattern 'edges'";
    }
    if (!problem.empty()) {
      reject("pattern", problem);
    }
    return problem.empty();
  }

  std::optional<Pairs> pairsOf(const Located& from, const Located& to) {
    const auto shapeOf = [](const Located& end) { return end.isPopulation() ? ArrayShape{{1}} : end.span->shape; };
    try {
      const std::optional<Value> rows = contents_.rowsOf(coupling_);
      return rows ? std::optional(Pairs(coupling_, shapeOf(from), shapeOf(to), *rows)) : std::nullopt;
    } catch (const std::invalid_argument& error) {
      return reject("pattern", error.what());
    }
  }

  std::optional<Endpoint> findPort(ComponentId component, const End& end, bool isStart) {
    const Shape* owner = component == 0 ? &shape_ : contents_.parts[component - 1];
    if (owner == nullptr) {
      return std::nullopt;
    }
    const Side side = isStart == (component == 0) ? Side::Input : Side::Output;
    const NameIndex& ports = side == Side::Input ? owner->inputs : owner->outputs;
    if (const auto port = ports.find(end.port)) {
      return Endpoint{component, side, *port};
    }
    const NameIndex& parameters = owner->definition->parameters;
    if (const auto parameter = parameters.find(end.port);
        side == Side::Input && parameter && isLive(*owner->definition, *parameter)) {
      return Endpoint{component, Side::Parameter, *parameter};
    }
    return owner->guessed ? std::nullopt : reject(isStart ? "from" : "to", whyMissing(*owner, end, side, isStart));
  }

  std::string whyMissing(const Shape& owner, const End& end, Side side, bool isStart) {
    const bool isInput = side == Side::Input;
    const std::string verb = isStart ? "start" : "end";
    if (formatEnd(end).empty()) {
      return "this coupling has no " + verb;
    }
    const std::string subject =
        end.component.empty() ? "type " + quote(type_.name) : quote(IndexedName{end.component, end.member}.format());
    const std::string message = subject + " has no " + (isInput ? "input " : "output ") + quote(end.port);
    if ((isInput ? owner.outputs : owner.inputs).contains(end.port)) {
      return message + ": that is an " + (isInput ? "output" : "input") + ", and a coupling cannot " + verb + " there";
    }
    if (!isStart && isInput && owner.definition->parameters.contains(end.port)) {
      return message + ": that parameter cannot change during a run";
    }
    if (end.component.empty() && shape_.definition->components.contains(end.port)) {
      return message + ": to couple that component, write " + quote(end.port + ".PORT");
    }
    std::string hint = faults_.hint(end.port, isInput ? owner.ports->inputs : owner.ports->outputs);
    if (hint.empty() && isInput && !owner.definition->isCoupled()) {
      hint = faults_.hint(end.port, owner.definition->defaults, &Field::name);
    }
    return message + hint;
  }

  Shape& shape_;
  const Type& type_;
  const Contents& contents_;
  const Coupling& coupling_;
  Faults& faults_;
};

} // namespace

Shape::Shape(const Definition& type, Ports typePorts)
    : definition(&type), ports(std::make_shared<const Ports>(std::move(typePorts))), inputs(indexOf(ports->inputs)),
      outputs(indexOf(ports->outputs)) {}

void Shape::Link::forEach(const std::function<void(Endpoint, Endpoint)>& visit) const {
  if (!bundle) {
    visit(from, to);
    return;
  }
  bundle->pairs.forEach(
      [&](std::uint32_t sender, std::uint32_t receiver) { visit(bundle->from.at(sender), bundle->to.at(receiver)); });
}

void resolveCouplings(Shape& shape, const Contents& contents, Faults& faults) {
  const std::vector<Coupling>& couplings = shape.definition->source->couplings;
  shape.links.reserve(couplings.size());
  for (const Coupling& coupling : couplings) {
    CouplingResolver(shape, contents, coupling, faults).run();
  }
}

} // namespace devs::model
