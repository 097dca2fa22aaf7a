#include "tape.h"

#include <set>
#include <stdexcept>

namespace devs::qss {

Polynomial polynomialOf(const Terms& terms) { return {terms[0], terms[1], terms[2], terms[3], terms[4], terms[5]}; }

double Tape::Branch::levelAt(double value) const {
  if (kind == Kind::Segment) {
    return static_cast<double>(std::ranges::upper_bound(breaks, value) - breaks.begin());
  }
  return kind == Kind::Floor ? std::floor(value) : signOf(Polynomial{value});
}

std::pair<double, double> Tape::Branch::rangeOf(double chosen) const {
  if (kind == Kind::Floor) {
    return {chosen, chosen + 1};
  }
  if (kind == Kind::Sign) {
    return {chosen < 0 ? -infinity : 0, chosen > 0 ? infinity : 0};
  }
  const auto index = static_cast<std::size_t>(chosen);
  return {index > 0 ? breaks[index - 1] : -infinity, index < breaks.size() ? breaks[index] : infinity};
}

Node Tape::constant(double value) {
  const Node node = value == 0 ? 0 : given({.isBoolean = value == 1});
  blank_[node][0] = value + 0.0;
  return node;
}

Node Tape::given(Traits traits) {
  constexpr std::size_t mostNodes = 1'000'000;
  if (blank_.size() >= mostNodes) {
    throw std::invalid_argument("needs over a million operations");
  }
  blank_.emplace_back();
  traits_.push_back(traits);
  return static_cast<Node>(blank_.size() - 1);
}

Tape::Traits Tape::traitsOf(Node left, Node right) const {
  const Traits& one = traits_[left];
  const Traits& other = traits_[right];
  return {.isConstant = one.isConstant && other.isConstant,
          .isStepwise = one.isStepwise && other.isStepwise,
          .drifts = one.drifts || other.drifts,
          .inputs = one.inputs | other.inputs};
}

Node Tape::record(Step step, Traits traits) {
  if (traits.isConstant) {
    return constant(termOf<0>(step, blank_));
  }
  const bool isComparable = step.function == nullptr && !std::isnan(step.number);
  const auto key = std::tuple(step.code, step.left, step.right, step.third, isComparable ? step.number : 0);
  if (const auto found = known_.find(key); isComparable && found != known_.end()) {
    return found->second;
  }
  step.result = given(traits);
  steps_.push_back(step);
  if (isComparable) {
    known_[key] = step.result;
  }
  return step.result;
}

Node Tape::add(Node left, Node right) {
  if (is(left, 0) || is(right, 0)) {
    return is(left, 0) ? right : left;
  }
  return record({Code::Add, left, right}, traitsOf(left, right));
}

Node Tape::subtract(Node left, Node right) {
  return is(right, 0) ? left : record({Code::Subtract, left, right}, traitsOf(left, right));
}

Node Tape::multiply(Node left, Node right) {
  if (traits_[right].isConstant) {
    std::swap(left, right);
  }
  if (is(left, 0) || is(left, 1)) {
    return is(left, 0) ? 0 : right;
  }
  if (traits_[left].isConstant) {
    return record({.code = Code::Scale, .left = right, .number = constantValue(left)}, traitsOf(left, right));
  }
  isLinear_ = isLinear_ && (traits_[left].isStepwise || traits_[right].isStepwise);
  return record({Code::Multiply, std::min(left, right), std::max(left, right)}, traitsOf(left, right));
}

Node Tape::divide(Node left, Node right) {
  if (!traits_[right].isStepwise) {
    isLinear_ = false;
    hazards_.emplace_back(right, Hazard::Pole);
  }
  return record({Code::Divide, left, right}, traitsOf(left, right));
}

Node Tape::root(Node base, double exponent) {
  if (traits_[base].isConstant) {
    return constant(std::pow(constantValue(base), exponent));
  }
  isLinear_ = isLinear_ && traits_[base].isStepwise;
  hazards_.emplace_back(base, Hazard::Pole);
  const Node sign = given({.isConstant = false});
  const Node result =
      record({.code = Code::Root, .left = base, .right = sign, .number = exponent}, traitsOf(base, base));
  branches_.push_back({.kind = Branch::Kind::Sign, .argument = base, .level = sign, .root = result});
  return result;
}

Node Tape::apply(double (*function)(double), Node argument, Hazard hazard) {
  if (!traits_[argument].isStepwise) {
    isLinear_ = false;
    hazards_.emplace_back(argument, hazard);
  }
  return record({.code = Code::Apply, .left = argument, .function = function}, traitsOf(argument, argument));
}

void Tape::setSlope(Node applied, Node slope) {
  if (const auto step = std::ranges::lower_bound(steps_, applied, {}, &Step::result);
      step != steps_.end() && step->result == applied) {
    step->right = slope;
  }
}

Node Tape::level(Branch::Kind kind, Node argument, std::vector<double> breaks) {
  Branch branch{kind, argument, 0, std::move(breaks)};
  if (traits_[argument].isConstant) {
    return constant(std::isnan(constantValue(argument)) ? 0 : branch.levelAt(constantValue(argument)));
  }
  const auto same = std::ranges::find_if(branches_, [&](const Branch& other) {
    return other.argument == argument && other.kind == kind && other.breaks == branch.breaks && other.root == 0;
  });
  if (same != branches_.end()) {
    return same->level;
  }
  branch.level = given({.isConstant = false, .inputs = traits_[argument].inputs});
  branches_.push_back(std::move(branch));
  return branches_.back().level;
}

Node Tape::entry(std::vector<double> table, Node index) {
  Traits traits = traitsOf(index, index);
  traits.isBoolean = std::ranges::all_of(table, [](double value) { return value == 0 || value == 1; });
  tables_.push_back(std::move(table));
  return record({.code = Code::Entry, .left = index, .third = static_cast<Node>(tables_.size() - 1)}, traits);
}

Node Tape::select(Node test, Node whenTrue, Node whenFalse) {
  if (traits_[test].isConstant) {
    return constantValue(test) != 0 ? whenTrue : whenFalse;
  }
  Traits traits = traitsOf(whenTrue, whenFalse);
  traits.isConstant = false;
  traits.inputs |= traits_[test].inputs;
  traits.isBoolean = (whenTrue == 0 || traits_[whenTrue].isBoolean) && (whenFalse == 0 || traits_[whenFalse].isBoolean);
  return record({Code::Select, test, whenTrue, whenFalse}, traits);
}

Tape::Part Tape::partFor(Node node) const {
  Part part;
  std::set<Node> seen;
  for (std::vector<Node> open{node}; !open.empty();) {
    const Node next = open.back();
    open.pop_back();
    if (traits_[next].isConstant || !seen.insert(next).second) {
      continue;
    }
    const auto step = std::ranges::lower_bound(steps_, next, {}, &Step::result);
    if (step == steps_.end() || step->result != next) {
      part.sources.push_back(next);
      continue;
    }
    part.steps.push_back(static_cast<std::uint32_t>(step - steps_.begin()));
    open.insert(open.end(), {step->left, step->right, step->code == Code::Select ? step->third : 0});
  }
  std::ranges::sort(part.steps);
  std::ranges::copy_if(hazards_, std::back_inserter(part.hazards),
                       [&](const auto& hazard) { return seen.contains(hazard.first); });
  return part;
}

double Tape::safeDuration(std::span<const std::pair<Node, Hazard>> hazards, std::span<const Terms> nodes,
                          double duration, double shortest) {
  for (const auto& [node, hazard] : hazards) {
    const Terms& argument = nodes[node];
    // Below -30 an exponential is as good as 0, and beyond 15 a tanh is flat.
    const std::array rooms{infinity, 0.75 * std::abs(argument[0]), std::max(2.0, -30 - argument[0]),
                           std::max(1.0, std::abs(argument[0]) - 15), 1.0};
    const double room = rooms.at(static_cast<std::size_t>(hazard));
    const auto reach = [&, onlyRises = hazard == Hazard::Rise] {
      double sum = 0;
      for (std::size_t k = termCount - 1; k > 0; --k) {
        sum = (sum + (onlyRises ? std::max(argument[k], 0.0) : std::abs(argument[k]))) * duration;
      }
      return sum;
    };
    while (room > 0 && duration > shortest && reach() > room) {
      duration *= 0.7;
    }
  }
  return duration;
}

} // namespace devs::qss
