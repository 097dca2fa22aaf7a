#include "canvas/breadcrumb.h"

#include "document/document.h"
#include "document/focus.h"
#include "editing/types.h"
#include "model/address.h"
#include "theme/theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

namespace devs::gui::canvas {
namespace {

QLabel* mutedLabel(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

} // namespace

Breadcrumb::Breadcrumb(Document& document, Focus& focus, QWidget* parent)
    : QWidget(parent), document_(document), focus_(focus), row_(new QHBoxLayout(this)) {
  setObjectName("breadcrumb");
  // A long path is cut off rather than made to widen the window.
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  row_->setContentsMargins(0, 0, 0, 0);
  row_->setSpacing(2);
  connect(&focus, &Focus::levelChanged, this, &Breadcrumb::refresh);
  connect(&document, &Document::changed, this, &Breadcrumb::refresh);
  refresh();
}

void Breadcrumb::refresh() {
  constexpr std::size_t longest = 5;
  std::vector<Step> steps{{QString::fromStdString(document_.model().root), "/"}};
  std::string path;
  for (const std::string& name : model::namesAlong(focus_.path())) {
    path += "/" + name;
    steps.push_back({QString::fromStdString(name), path});
    if (steps.size() > longest) {
      steps.erase(steps.begin() + 1);
      steps[1].title = QStringLiteral("…");
    }
  }
  const QString type = QString::fromStdString(focus_.typeName());
  QString usage;
  if (focus_.path().empty()) {
    steps.push_back({type, {}});
    usage = tr("not part of the root");
  } else if (steps.size() > 1) {
    const std::size_t uses = useCount(document_.model(), focus_.typeName());
    usage = uses > 1 ? tr("%1, shared by %2 components").arg(type, QString::number(uses)) : type;
  }
  if (steps == steps_ && usage == usage_) {
    return;
  }
  steps_ = std::move(steps);
  usage_ = usage;

  while (const QLayoutItem* item = row_->takeAt(0)) {
    if (QWidget* widget = item->widget()) {
      widget->hide();
      widget->deleteLater();
    }
    delete item;
  }
  for (const Step& step : steps_) {
    addStep(step, &step == &steps_.back());
  }
  addMemberChoice();
  row_->addWidget(mutedLabel(usage), 1);
}

void Breadcrumb::addMemberChoice() {
  const model::Address address = model::Address::of(focus_.path());
  const model::Type* type = document_.model().findType(document_.model().root);
  const model::Component* open = nullptr;
  for (const IndexedName& step : address.steps) {
    open = type != nullptr ? type->findStep(step) : nullptr;
    type = open != nullptr ? document_.model().findType(open->type) : nullptr;
  }
  const ArrayShape shape = open != nullptr && !open->dynamic ? document_.shapeOf(*open) : ArrayShape();
  for (std::size_t dimension = 0; open != nullptr && open->isArray() && dimension < address.steps.back().indices.size();
       ++dimension) {
    auto* index = new QSpinBox;
    index->setObjectName(QStringLiteral("openMember%1").arg(dimension + 1));
    index->setAccessibleName(tr("Member"));
    index->setToolTip(tr("The member that is shown. Edits change them all"));
    index->setKeyboardTracking(false);
    index->setRange(1, dimension < shape.sizes.size() ? std::max(static_cast<int>(shape.sizes[dimension]), 1)
                                                      : 99'999'999);
    index->setValue(static_cast<int>(address.steps.back().indices[dimension]));
    connect(index, &QSpinBox::valueChanged, this, [this, address, dimension, name = index->objectName()](int chosen) {
      model::Address other = address;
      other.steps.back().indices[dimension] = static_cast<std::uint32_t>(chosen);
      focus_.open(other.path());
      findChildren<QSpinBox*>(name).last()->setFocus();
    });
    row_->addWidget(index);
    index->show();
  }
}

void Breadcrumb::addStep(const Step& step, bool current) {
  auto* button = new QToolButton;
  button->setObjectName("crumb:" + QString::fromStdString(step.path));
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::TabFocus);
  button->setText(fontMetrics().elidedText(step.title, Qt::ElideMiddle, 160).replace('&', "&&"));
  QFont weighted = font();
  weighted.setWeight(current ? QFont::DemiBold : QFont::Normal);
  button->setFont(weighted);
  connect(button, &QToolButton::clicked, this, [this, path = step.path] { focus_.open(path); });
  row_->addWidget(button);
  if (!current) {
    row_->addWidget(mutedLabel(QStringLiteral("›")));
  }
}

} // namespace devs::gui::canvas
