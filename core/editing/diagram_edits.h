#pragma once

#include "editing/edit_error.h"
#include "model/model.h"

#include <span>

/// Edits of a type that is a state diagram. Breakpoints on its phases and arrows follow. Each may throw EditError.
namespace devs {

/// One phase, an input and an output.
model::Type newStateDiagram(std::string name);
model::Phase& phaseWithId(model::Type& type, model::Id id);
model::Arrow& arrowWithId(model::Type& type, model::Id id);

model::Phase& addPhase(model::Type& type, const std::string& wantedName, model::Point position);
/// An input arrow starts on the first port that no arrow from that phase takes yet, and keeps the timer if it is a
/// loop.
model::Arrow& addArrow(model::Type& type, const std::string& from, const std::string& to, bool isTimeOut);
void renamePhase(model::Model& model, const std::string& type, model::Id phase, const std::string& name);
void makeFirstPhase(model::Type& type, model::Id phase);
/// Past the next arrow from the same phase, towards the start for -1 or the end for 1.
void moveArrow(model::Model& model, const std::string& type, model::Id arrow, int direction);
/// A phase takes its arrows with it.
void removeFromDiagram(model::Model& model, const std::string& type, std::span<const model::Id> items);

void addVariable(model::Type& type);
void renameVariable(model::Model& model, const std::string& type, std::size_t index, const std::string& name);
/// In a diagram and an invariant, where the name stands bare or after `holder`, which is "s" or "p".
void renameInSnippets(model::Type& type, std::string_view holder, const std::string& from, const std::string& to);

/// The chosen phases and notes, the arrows between those, and the variables, ports and parameters that they use.
model::Type copyFromDiagram(const model::Type& type, std::span<const model::Id> items);
/// Adds what `target` lacks of those, and returns the new phases, arrows and notes.
std::vector<model::Id> pasteIntoDiagram(model::Type& target, model::Type copied, model::Point offset);

/// Replaces the diagram with its Lua. Refuses one that has errors.
void convertToScript(model::Model& model, const std::string& type);

} // namespace devs
