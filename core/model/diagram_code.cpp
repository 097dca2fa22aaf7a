#include "model/diagram_code.h"

#include "model/faults.h"
#include "model/literals.h"
#include "model/modules.h"
#include "model/snippets.h"
#include "script/scopes.h"
#include "script/script_type.h"
#include "script/tokens.h"

#include <algorithm>
#include <ranges>

namespace devs::model {
namespace {

bool mayTakeInputFirst(const Model& model, const Type& type) {
  const auto putsInputFirst = [&](const auto& use) {
    return use.type == type.name && use.confluence == Confluence::ExternalFirst;
  };
  return type.confluence == Confluence::ExternalFirst || std::ranges::any_of(model.tests, putsInputFirst) ||
         std::ranges::any_of(model.types,
                             [&](const Type& owner) { return std::ranges::any_of(owner.components, putsInputFirst); });
}

bool mentions(std::string_view code, std::string_view name) {
  const script::Scopes scopes(code);
  return std::ranges::any_of(std::views::iota(std::size_t{0}, scopes.tokens().size()),
                             [&](std::size_t at) { return scopes.isGlobal(at, name); });
}

/// On the transition clock, `e` counts from the last arrow, and not from input that fitted none.
bool keepsElapsedTime(Type type) {
  bool isRead = false;
  forEachCode(type, [&](const std::string& code) { isRead = isRead || mentions(code, "e"); });
  return isRead && type.clock != Clock::Internal;
}

class DiagramWriter {
public:
  DiagramWriter(const Model& model, const Type& type, DiagramCode::Purpose purpose, DiagramCode& code)
      : type_(type), diagram_(*type.diagram), snippets_(model, type), calendar_(model.simulation.calendar()),
        reportsArrows_(purpose == DiagramCode::Purpose::Running), inputMayComeFirst_(mayTakeInputFirst(model, type)),
        isStrictMealy_(type.strictMealy || model.simulation.strictMealy), keepsElapsed_(keepsElapsedTime(type)),
        code_(code) {}

  void write() {
    if (diagram_.phases.empty()) {
      reject("a state diagram needs a phase");
      return;
    }
    add(0, "-- s.phase is the phase, and s.due is when its time is up.\n");
    writeEnter();
    writeInit();
    add(0, "function ta(s, p)\n  return at(s.due)\nend\n");
    writeInternal();
    writeExternal();
    code_.source.pop_back();
  }

private:
  void add(std::size_t depth, const std::string& text) {
    for (const auto line : std::views::split(text, '\n')) {
      code_.source.append(line.empty() ? 0 : 2 * depth, ' ').append(line.begin(), line.end()).append("\n");
      code_.lines.push_back(owner_);
    }
  }
  void reject(const std::string& reason) { code_.mistakes.push_back({owner_, reason}); }
  /// `part` names the piece in a message.
  std::string expression(const std::string& part, const Value& written, const Snippets::Locals& locals = {}) {
    try {
      return snippets_.expression(written, locals);
    } catch (const std::invalid_argument& error) {
      reject("in " + part + ", " + error.what());
      return "nil";
    }
  }
  void requireAmong(const std::string& name, const auto& names, const std::string& what) {
    NearestName nearest(name);
    for (const std::string& known : names) {
      if (known == name) {
        return;
      }
      nearest.offer(known);
    }
    reject("there is no " + what + ' ' + quote(name) + nearest.hint());
  }

  std::string dueOf(const Phase& phase) {
    Value hold = phase.hold;
    try {
      const auto time = hold.isText() ? calendar_.read(hold.text()) : std::nullopt;
      hold = time && time->form == Calendar::Reading::Form::Length ? Value(time->time) : hold;
    } catch (const std::invalid_argument& error) {
      reject(error.what());
      return "inf";
    }
    return hold.isNone() ? "inf" : "after(" + expression("the hold time", hold) + ')';
  }

  void writeEnter() {
    add(0, "local function after(hold)\n"
           "  if type(hold) ~= \"number\" or not (hold >= 0) then\n"
           "    error(\"the hold time is \" .. tostring(hold) .. \", which is no duration\", 2)\n"
           "  end\n"
           "  return hold == settled and settled or now() + hold\n"
           "end\n\n"
           "-- Goes to a phase, and starts its timer.\n"
           "local function enter(s, p, phase)\n"
           "  s.phase = phase");
    std::set<std::string_view> names;
    for (const Phase& phase : diagram_.phases) {
      owner_ = ownerFor(phase);
      if (phase.name.empty() || !names.insert(phase.name).second) {
        reject(phase.name.empty() ? "it has no name" : "another phase has that name");
      }
      add(1,
          (&phase == diagram_.phases.data() ? "if phase == " : "elseif phase == ") + formatLua(phase.name) + " then");
      add(2, "s.due = " + dueOf(phase));
    }
    owner_ = {};
    add(0, "  end\nend\n");
  }

  void writeInit() {
    add(0, "function init(p)\n  local s = " + std::string(keepsElapsed_ ? "{ e = 0 }" : "{}"));
    for (const Parameter& variable : diagram_.variables) {
      owner_ = {.words = "variable " + quote(variable.name)};
      if (const std::string reason = Snippets::whyNoVariableName(variable.name); !reason.empty()) {
        reject(reason);
      } else if (std::ranges::count(type_.parameters, variable.name, &Parameter::name) > 0) {
        reject("a parameter has that name too");
      }
      for (const Parameter& later : std::span(&variable, std::to_address(diagram_.variables.end()))) {
        if (variable.value.isText() && mentions(variable.value.text(), later.name)) {
          reject("its first value reads " + quote(later.name) + ", which has none yet");
        }
      }
      add(1, "s." + variable.name + " = " + expression("its first value", variable.value));
    }
    owner_ = {};
    add(0, "  enter(s, p, " + formatLua(diagram_.phases.front().name) + ")\n  return s\nend\n");
  }

  /// Returns false if no arrow is of that kind. Otherwise the caller must end the `if`.
  bool writeArrows(std::size_t depth, const std::function<bool(const Arrow&)>& isOfKind) {
    bool any = false;
    for (const Arrow& arrow : diagram_.arrows) {
      if (isOfKind(arrow)) {
        owner_ = ownerFor(diagram_, arrow);
        checkEnds(arrow);
        writeArrow(depth, arrow, std::exchange(any, true) ? "elseif " : "if ");
      }
    }
    owner_ = {};
    return any;
  }

  void checkEnds(const Arrow& arrow) {
    const auto phases = std::views::transform(diagram_.phases, &Phase::name);
    requireAmong(arrow.from, phases, "phase");
    requireAmong(arrow.to, phases, "phase");
    for (const Parameter& output : arrow.outputs) {
      requireAmong(output.name, type_.outputs, "output port");
    }
    if (!arrow.isTimeOut()) {
      requireAmong(arrow.input, type_.inputs, "input port");
    } else if (arrow.keepsTimer || arrow.takesBag) {
      reject("a time-out has no timer to keep, and no bag to take");
    }
    if (isStrictMealy_ && !arrow.isTimeOut() && !arrow.outputs.empty()) {
      reject(std::string("an input arrow") + script::mealyRejection);
    }
  }

  void writeArrow(std::size_t depth, const Arrow& arrow, std::string test) {
    const std::string port = formatLua(arrow.input);
    const std::string elapsed = keepsElapsed_ ? "s.e" : "e";
    Snippets::Locals locals;
    test += "s.phase == " + formatLua(arrow.from);
    if (arrow.takesBag) {
      test += " and bag:count(" + port + ") > 0";
      locals = {{"e", elapsed}, {"bag", "bag"}, {"values", "values_on(bag, " + port + ')'}};
    } else if (!arrow.isTimeOut()) {
      test += " and port == " + port;
      locals = {{"e", elapsed}, {"value", "value"}};
    }
    if (!arrow.guard.empty()) {
      const std::string guard = expression("the guard", arrow.guard, locals);
      test += std::ranges::count(script::Tokens(guard), "or", &script::Token::text) > 0 ? " and (" + guard + ')'
                                                                                        : " and " + guard;
    }
    const std::string number = std::to_string(&arrow - diagram_.arrows.data() + 1);
    add(depth, test + (reportsArrows_ ? std::string(" then ") + script::arrowReporter + '(' + number + ");"
                                      : " then -- arrow " + number));
    if (arrow.takesBag) {
      add(depth + 1, "local values = " + std::exchange(locals["values"], "values"));
    }
    for (const Parameter& output : arrow.outputs) {
      add(depth + 1, "emit(" + formatLua(output.name) + ", " +
                         expression("the output " + quote(output.name), output.value, locals) + ')');
    }
    writeActions(depth + 1, arrow, locals);
    if (keepsElapsed_ && !arrow.isTimeOut()) {
      add(depth + 1, "s.e = 0");
    }
    if (inputMayComeFirst_ && !arrow.isTimeOut() && !arrow.keepsTimer) {
      add(depth + 1, "s.since = now()");
    }
    if (!arrow.keepsTimer) {
      add(depth + 1, "enter(s, p, " + formatLua(arrow.to) + ')');
    } else if (arrow.to != arrow.from) {
      add(depth + 1, "s.phase = " + formatLua(arrow.to));
    }
  }

  void writeActions(std::size_t depth, const Arrow& arrow, const Snippets::Locals& locals) {
    try {
      const std::string actions = snippets_.statements(arrow.actions.value_or(""), locals);
      // A text over several lines must not be indented, and a bracket must not call the line before.
      const auto spansLines = [](const script::Token& token) {
        return token.text.find('\n') != std::string_view::npos;
      };
      const script::Tokens tokens(actions);
      add(std::ranges::any_of(tokens, spansLines) ? 0 : depth, (tokens[0].is("(") ? ";" : "") + actions);
    } catch (const std::invalid_argument& error) {
      reject(std::string("in the actions, ") + error.what());
    }
  }

  void writeInternal() {
    add(0, "-- The time is up: the first time-out that fits is taken.\nfunction internal(s, p)");
    if (inputMayComeFirst_) {
      add(1, "-- Input came first, and restarted the timer.\n"
             "if s.since == now() and (s.due > now() or s.due == settled) then\n  s.since = nil\n  return\nend");
    }
    if (keepsElapsed_) {
      add(1, "s.e = 0");
    }
    const bool any = writeArrows(1, &Arrow::isTimeOut);
    add(1, any ? "else\n  s.due = inf\nend" : "s.due = inf");
    add(0, "end");
  }

  void writeExternal() {
    const auto takesBag = [](const Arrow& arrow) { return !arrow.isTimeOut() && arrow.takesBag; };
    const auto takesOne = [](const Arrow& arrow) { return !arrow.isTimeOut() && !arrow.takesBag; };
    const bool anyTakesBag = std::ranges::any_of(diagram_.arrows, takesBag);
    const bool anyTakesOne = std::ranges::any_of(diagram_.arrows, takesOne);
    if (anyTakesBag) {
      add(0, "\nlocal function values_on(bag, port)\n  local values = {}\n"
             "  for _, value in bag:each(port) do table.insert(values, value) end\n  return values\nend");
    }
    if (!anyTakesBag && !anyTakesOne) {
      return;
    }
    add(0, "\n-- Input has come. What fits no arrow changes nothing.\nfunction external(s, e, bag, p)");
    if (keepsElapsed_) {
      add(1, "s.e = s.e + e -- the time since the last arrow");
    }
    const std::size_t depth = writeArrows(1, takesBag) ? 2 : 1;
    if (anyTakesOne) {
      add(1, anyTakesBag ? "else" : "");
      add(depth, "for port, value in bag:each() do");
      writeArrows(depth + 1, takesOne);
      add(depth, "  end\nend");
    }
    add(0, anyTakesBag ? "  end\nend" : "end");
  }

  const Type& type_;
  const StateDiagram& diagram_;
  Snippets snippets_;
  Calendar calendar_;
  bool reportsArrows_;
  bool inputMayComeFirst_;
  bool isStrictMealy_;
  bool keepsElapsed_;
  DiagramCode& code_;
  /// Of what is being written.
  DiagramCode::Owner owner_;
};

} // namespace

DiagramCode::DiagramCode(const Model& model, const Type& type, Purpose purpose) {
  DiagramWriter(model, type, purpose, *this).write();
}

DiagramCode::Owner DiagramCode::ownerOf(int line) const {
  return line > 0 && line <= std::ssize(lines) ? lines[static_cast<std::size_t>(line) - 1] : Owner();
}

std::string luaOf(const Model& model, const Type& type) {
  return type.isDiagram() ? DiagramCode(model, type, DiagramCode::Purpose::Reading).source : type.script.value_or("");
}

DiagramCode::Owner ownerFor(const Phase& phase) { return {phase.id, "phase " + quote(phase.name)}; }

DiagramCode::Owner ownerFor(const StateDiagram& diagram, const Arrow& arrow) {
  return {arrow.id, "arrow " + std::to_string(&arrow - diagram.arrows.data() + 1) + " from " + quote(arrow.from)};
}

} // namespace devs::model
