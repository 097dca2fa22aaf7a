#pragma once

#include "model/model.h"

#include <QStringList>

#include <functional>

namespace devs::gui {

class Document;
class Focus;
class Form;
class Inspector;
class ParameterEditor;

/// The parts of the inspector. Their fields are read only while the inspector's shape is as it was when they were made.
void addComponentFields(Inspector& inspector, Form& form);
/// The count and, for an array, the chosen member and the values that members have of their own.
void addArrayFields(Inspector& inspector, Form& form);
/// For a block that runs a file, as an FMU's does.
void addFileChooser(Inspector& inspector, Form& form);
/// Null unless the selection is one coupling with an array at an end.
const model::Coupling* selectedArrayWire(const Focus& focus);
void addWireFields(Inspector& inspector, Form& form);
void addComponentOverrides(Inspector& inspector, Form& form);
void addTypeFields(Inspector& inspector, Form& form, const model::Type& type);
/// For an open state diagram: the selected phase or arrow, and the variables. The second is what decides those fields.
void addDiagramFields(Inspector& inspector, Form& form);
std::vector<std::string> diagramShapeOf(const Focus& focus);
void addSimulationFields(Inspector& inspector, Form& form);
/// Those that all of several selected components have.
void addSharedParameters(Inspector& inspector, Form& form);
std::vector<ParameterSpec> sharedParameterSpecs(const Inspector& inspector);

using ComponentEditor = std::function<void(const QString& label, const std::function<void(model::Component&)>& edit)>;
/// Edits the component that is selected now, whenever it is called, if that is still there.
ComponentEditor componentEditor(Inspector& inspector);
/// Null if the component does not set it.
const Value* givenValue(const model::Component& component, const std::string& name);
void setGivenValue(model::Component& component, const std::string& name, const Value& value);
/// Whether its editor goes under its label.
bool needsWholeWidth(const ParameterSpec& spec);
/// What a type with no setting of its own does: "internal-first" or "custom".
QString defaultConfluence(const model::Type& type);

std::vector<ParameterSpec> parameterSpecsOf(const Document& document, const model::Component& component);
/// Those that the component sets and its type does not have.
std::vector<std::string> undeclaredParameters(const Document& document, const model::Component& component);
ParameterEditor* makeParameterEditor(Inspector& inspector, const ParameterSpec& spec, const Value& value);

/// `unset` and then the values of Confluence, in order.
QStringList confluenceChoices(const QString& unset);
int choiceOf(std::optional<Confluence> confluence);
std::optional<Confluence> confluenceOf(int choice);

} // namespace devs::gui
