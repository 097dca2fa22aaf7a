#include "document/personal_breakpoints.h"

#include "editing/references.h"

#include <QCryptographicHash>
#include <QSettings>

namespace devs::gui {
namespace {

QString breakpointsKey(const QString& path) {
  return "breakpoints/" + QCryptographicHash::hash(path.toUtf8(), QCryptographicHash::Sha1).toHex();
}

} // namespace

void rememberBreakpoints(const model::Model& model, const QString& path) {
  QVariantList rows;
  for (const model::Breakpoint& breakpoint : model.breakpoints) {
    if (breakpoint.isPersonal) {
      rows.append(
          QVariant(QStringList{QString::fromStdString(breakpoint.kind), QString::fromStdString(breakpoint.address),
                               QString::fromStdString(breakpoint.condition), breakpoint.enabled ? "on" : "off"}));
    }
  }
  if (rows.isEmpty()) {
    QSettings().remove(breakpointsKey(path));
  } else if (!path.isEmpty()) {
    QSettings().setValue(breakpointsKey(path), rows);
  }
}

void recallBreakpoints(model::Model& model, const QString& path) {
  model::Model own{.root = model.root};
  for (const QVariant& row : QSettings().value(breakpointsKey(path)).toList()) {
    const QStringList cells = row.toStringList();
    own.breakpoints.push_back({.kind = cells.value(0).toStdString(),
                               .address = cells.value(1).toStdString(),
                               .condition = cells.value(2).toStdString(),
                               .enabled = cells.value(3) == "on",
                               .isPersonal = true});
  }
  own.types.swap(model.types);
  editReferences(own, std::mem_fn(&Reference::leadsSomewhere));
  own.types.swap(model.types);
  std::ranges::move(own.breakpoints, std::back_inserter(model.breakpoints));
}

} // namespace devs::gui
