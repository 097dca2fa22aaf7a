#include "scripting/templates.h"

namespace devs::gui {

namespace {

constexpr const char* textbookScript = R"(-- Serves jobs one at a time, in order of arrival.
-- s is the state and p holds the parameters.

function init(p)
  return { queue = {}, due = inf }
end

-- Time advance: how long until the next output.
function ta(s, p)
  return s.due - now()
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

} // namespace

model::Type atomicFromTemplate(ScriptTemplate kind, std::string name) {
  model::Type type{.name = std::move(name), .inputs = {"in"}, .outputs = {"out"}};
  if (kind == ScriptTemplate::Textbook) {
    type.parameters = {{"service", 1}};
    type.script = textbookScript;
  } else {
    type.parameters = {{"period", 1}};
    type.script = mealyScript;
    type.clock = Clock::Internal;
  }
  return type;
}

} // namespace devs::gui
