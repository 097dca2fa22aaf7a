#include "scripting/templates.h"

#include "editing/diagram_edits.h"
#include "model/address.h"

#include <QString>

namespace devs::gui {

namespace {

constexpr const char* textbookScript = R"(-- Serves jobs one at a time, in order of arrival.
-- s is the state and p holds the parameters.

function init(p)
  return { queue = {}, due = inf }
end

-- Time advance: how long until the next output.
-- at(t) is the time that is left until t.
function ta(s, p)
  return at(s.due)
end

-- Output: runs when that time is up, before internal.
function output(s, p)
  emit("out", s.queue[1])
end

-- Internal transition: the job has left.
function internal(s, p)
  table.remove(s.queue, 1)
  if #s.queue > 0 then
    s.due = now() + p.service
  else
    s.due = inf
  end
end

-- External transition: a bag of input has come,
-- e after the last transition.
function external(s, e, bag, p)
  for port, job in bag:each("in") do
    table.insert(s.queue, job)
  end
  if s.due == inf then
    s.due = now() + p.service
  end
end)";

constexpr const char* phaseAndSigmaScript = R"(-- The textbook's processor: it ignores a job while it is busy.
-- The state is a phase, sigma (the time left in it) and the job.

function init(p)
  return { phase = "passive", sigma = inf }
end

function ta(s, p)
  return s.sigma
end

-- The output function, just before the internal transition.
function output(s, p)
  emit("out", s.job)
end

function internal(s, p)
  s.phase, s.sigma, s.job = "passive", inf, nil
end

-- e is the time since the last transition.
function external(s, e, bag, p)
  if s.phase == "passive" then
    s.phase, s.sigma, s.job = "busy", p.service, bag:last("in")
  else
    s.sigma = s.sigma - e
  end
end)";

constexpr const char* moduleScript = R"(-- Lua that several types share. A script gets what this returns with
-- require("NAME"), and a state diagram by the bare NAME.
local shared = {}

function shared.clamp(x, low, high)
  return math.max(low, math.min(high, x))
end

return shared)";

constexpr const char* mealyScript = R"(-- Reports how many messages came in each period.
-- s is the state and p holds the parameters.

function init(p)
  return { count = 0 }
end

-- On the internal clock, this counts from the last
-- internal transition: input does not restart it.
function ta(s, p)
  return p.period
end

-- Internal transition: sets the output and the state.
function internal(s, p)
  emit("out", s.count)
  s.count = 0
end

-- External transition: only stores the input.
function external(s, e, bag, p)
  s.count = s.count + bag:count("in")
end)";

constexpr const char* cellScript = R"lua(-- A cell. Its neighbours are those that the wire's pattern couples to it.

-- The rule gives the cell's next value, and may give a delay after that.
-- Each of the neighbours has a row, a column and a value. One that is
-- left out has the background's value.
local function rule(value, neighbours, p)
  local alive = 0
  for _, other in ipairs(neighbours) do alive = alive + (other.value and 1 or 0) end
  return alive == 3 or (alive == 2 and value)
end

-- What follows is the same for any cell.

function init(p)
  local first = p.initial ~= p.background and { { due = 0, value = p.initial } } or {}
  return { value = p.initial, neighbours = {}, pending = first }
end

local function decide(s, p)
  local value, delay = rule(s.value, s.neighbours, p)
  local due, pending = now() + (delay or p.delay), s.pending
  -- An inertial delay gives up a change that the rule no longer asks for.
  while p.inertial and #pending > 0 and pending[#pending].value ~= value do table.remove(pending) end
  local place, last = 1, s.value
  while pending[place] and pending[place].due < due do place, last = place + 1, pending[place].value end
  -- The new decision replaces one for the same time, or the same one for later.
  while pending[place] and (pending[place].due == due or pending[place].value == value) do
    table.remove(pending, place)
  end
  if value ~= last then table.insert(pending, place, { due = due, value = value }) end
end

local function hear(s, bag)
  local known = s.neighbours
  for port, news in bag:each("neighbour") do
    local place = 1
    while known[place] and (known[place].row ~= news.row or known[place].column ~= news.column) do
      place = place + 1
    end
    known[place] = news
  end
end

function ta(s, p) return #s.pending > 0 and at(s.pending[1].due) or inf end

function output(s, p) emit("change", { row = p.row, column = p.column, value = s.pending[1].value }) end

function internal(s, p)
  s.value = table.remove(s.pending, 1).value
  decide(s, p)
end

function external(s, e, bag, p)
  hear(s, bag)
  decide(s, p)
end

function confluent(s, e, bag, p)
  hear(s, bag)
  internal(s, p)
end)lua";

} // namespace

model::Type atomicFromTemplate(ScriptTemplate kind, std::string name) {
  if (kind == ScriptTemplate::StateDiagram) {
    return newStateDiagram(std::move(name));
  }
  if (kind == ScriptTemplate::Module) {
    return {.name = name, .script = QString(moduleScript).replace("NAME", name.c_str()).toStdString(), .module = true};
  }
  model::Type type{.name = std::move(name), .inputs = {"in"}, .outputs = {"out"}};
  if (kind == ScriptTemplate::Textbook || kind == ScriptTemplate::PhaseAndSigma) {
    type.parameters = {{"service", 1}};
    type.script = kind == ScriptTemplate::Textbook ? textbookScript : phaseAndSigmaScript;
  } else if (kind == ScriptTemplate::Cell) {
    type.inputs = {"neighbour"};
    type.outputs = {"change"};
    type.parameters = {{"initial", false}, {"background", false}, {"delay", 1}, {"inertial", false},
                       {"row", 1},         {"column", 1}};
    type.script = cellScript;
  } else {
    type.parameters = {{"period", 1}};
    type.script = mealyScript;
    type.clock = Clock::Internal;
  }
  return type;
}

void makeCellSpace(model::Model& model, model::Type& level, model::Component& cell, const std::string& path) {
  constexpr int side = 20;
  cell.count = Value::list({side, side});
  cell.parameters = {{"row", "=i"}, {"column", "=j"}};
  level.couplings.push_back(
      {.from = {cell.name, "change"}, .to = {cell.name, "neighbour"}, .pattern = model::Pattern::Moore, .wrap = true});
  if (!path.empty()) {
    model.plots.push_back({.kind = "grid", .series = {{.address = model::Address::of(path, "value").format()}}});
  }
}

} // namespace devs::gui
