#pragma once

#include "model/model.h"

#include <QStringList>

namespace devs::gui {

class Document;
class Form;
class Inspector;
class ParameterEditor;

/// The parts of the inspector. Their fields are read only while the inspector's shape is as it was when they were made.
void addComponentFields(Inspector& inspector, Form& form);
void addComponentOverrides(Inspector& inspector, Form& form);
void addTypeFields(Inspector& inspector, Form& form, const model::Type& type);
void addSimulationFields(Inspector& inspector, Form& form);

std::vector<ParameterSpec> parameterSpecsOf(const Document& document, const model::Component& component);
/// Those that the component sets and its type does not have.
std::vector<std::string> undeclaredParameters(const Document& document, const model::Component& component);
ParameterEditor* makeParameterEditor(Inspector& inspector, const ParameterSpec& spec, const Value& value);

/// `unset` and then the values of Confluence, in order.
QStringList confluenceChoices(const QString& unset);
int choiceOf(std::optional<Confluence> confluence);
std::optional<Confluence> confluenceOf(int choice);

} // namespace devs::gui
