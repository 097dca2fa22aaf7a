#pragma once

#include "model/model.h"

#include <QString>

namespace devs::powerdevs {

struct Imported {
  /// A block with no counterpart has a type "powerdevs.…", which nothing defines, so the model opens but does not run.
  model::Model model;
  /// All that is missing or different. The model has them as a note too.
  std::vector<std::string> remarks;
};

/// The text of a .pdm file, and of its .stm file if there is one. Both throw std::runtime_error.
Imported importText(const QString& model, const QString& settings);
Imported importFile(const QString& path);

} // namespace devs::powerdevs
