#include "panels/problems.h"

#include "document/document.h"
#include "document/focus.h"
#include "theme/theme.h"

#include <QHeaderView>

namespace devs::gui {
namespace {

/// More rows than anyone reads would only slow each edit down.
constexpr std::size_t mostProblemsListed = 500;

bool isError(const model::Fault& fault) { return fault.severity == model::Fault::Severity::Error; }

/// The place in the words of the canvas, where there are any; otherwise the key in the file.
QString placeInWords(const model::Model& model, const model::Fault& fault) {
  const model::Type* type = model.findType(fault.type);
  if (type == nullptr) {
    return QString::fromStdString(fault.place);
  }
  const QString name = QString::fromStdString(type->name);
  if (const auto found = std::ranges::find(type->components, fault.item, &model::Component::id);
      found != type->components.end()) {
    return name + " › " + QString::fromStdString(found->name);
  }
  return fault.line > 0 && !type->isDiagram() ? Problems::tr("%1, line %2").arg(name, QString::number(fault.line))
                                              : name;
}

} // namespace

Problems::Problems(Document& document, Focus& focus, QWidget* parent)
    : QTreeWidget(parent), document_(document), focus_(focus) {
  setObjectName("problemList");
  setHeaderLabels({tr("Problem"), tr("Place")});
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  header()->resizeSection(1, 180);
  connect(&document, &Document::checked, this, &Problems::refill);
  connect(&document, &Document::wasReset, this, &Problems::refill);
  connect(this, &QTreeWidget::itemClicked, this, &Problems::reveal);
  connect(this, &QTreeWidget::itemActivated, this, &Problems::reveal);
}

void Problems::refill() {
  listed_ = document_.faults();
  const int warnings = static_cast<int>(std::ranges::stable_partition(listed_, isError).size());
  const int errors = static_cast<int>(listed_.size()) - warnings;
  listed_.resize(std::min(listed_.size(), mostProblemsListed));

  clear();
  const QIcon errorIcon = icon("error", Role::Error);
  const QIcon warningIcon = icon("warning", Role::Warning);
  for (const model::Fault& fault : listed_) {
    const QString message = QString::fromStdString(fault.message);
    auto* item = new QTreeWidgetItem(this, {message.simplified(), placeInWords(document_.model(), fault)});
    item->setIcon(0, isError(fault) ? errorIcon : warningIcon);
    item->setToolTip(0, plainToolTip(message));
    item->setToolTip(1, plainToolTip(QString::fromStdString(fault.place)));
  }
  if (const std::size_t unlisted = document_.faults().size() - listed_.size(); unlisted > 0) {
    (new QTreeWidgetItem(this, {tr("… and %1 more").arg(unlisted)}))->setFlags(Qt::NoItemFlags);
  } else if (listed_.empty() && document_.isChecked()) {
    auto* item = new QTreeWidgetItem(this, {tr("No problems")});
    item->setFlags(Qt::ItemIsEnabled);
    item->setIcon(0, icon("ok", Role::Success));
  }
  Q_EMIT counted(errors, warnings);
}

void Problems::reveal(const QTreeWidgetItem* item) {
  const auto row = static_cast<std::size_t>(indexFromItem(item).row());
  if (row >= listed_.size()) {
    return;
  }
  const model::Fault fault = listed_[row];
  if (fault.type.empty()) {
    // The model's own settings are shown when nothing is selected.
    focus_.revealPath("/");
  } else {
    focus_.revealItem(fault.type, fault.item, fault.line);
  }
}

} // namespace devs::gui
