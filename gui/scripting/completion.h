#pragma once

#include "model/model.h"

#include <QStringList>

namespace devs::gui {

struct Completion {
  /// What the user has typed of the word so far.
  QString typed{};
  /// Sorted, and each longer than `typed`, with which it starts.
  QStringList choices{};
  /// Whether to offer them without being asked, which would be a nuisance after one letter or a whole word.
  bool unprompted = false;
};

/// What may be meant at `position`, in bytes, in the script of `type`: its ports within a call that takes one, its
/// parameters after `p.`, its variables after `s.`, a library's functions, or else any known name.
Completion complete(const model::Type& type, std::size_t position);

/// The names that scripts get from DEVS Studio rather than from Lua.
QStringList scriptInterfaceNames();

} // namespace devs::gui
