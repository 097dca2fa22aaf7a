#pragma once

#include "model/model.h"

#include <QString>

/// Breakpoints that the user has set are kept with their settings, under the path of the model's file.
namespace devs::gui {

void rememberBreakpoints(const model::Model& model, const QString& path);
/// Adds them to a model that was just read, less those whose components are gone.
void recallBreakpoints(model::Model& model, const QString& path);

} // namespace devs::gui
