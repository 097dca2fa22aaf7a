#include "panels/inspector.h"

#include "document/document.h"
#include "document/focus.h"
#include "panels/form.h"
#include "panels/inspector_fields.h"
#include "panels/section_scroller.h"

#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QVBoxLayout>

namespace devs::gui {
namespace {

/// Shows and hides its parent, a title, with the widget that it watches.
class TitleFollower : public QObject {
public:
  using QObject::QObject;

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::ShowToParent || event->type() == QEvent::HideToParent) {
      static_cast<QWidget*>(parent())->setVisible(event->type() == QEvent::ShowToParent);
    }
    return false;
  }
};

/// Holds the height of `changing` while the pointer is over the widget that it watches, which lies below that.
class HeightKeeper : public QObject {
public:
  HeightKeeper(QWidget& changing, QWidget& watched) : QObject(&watched), changing_(changing) {
    watched.installEventFilter(this);
  }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Enter) {
      changing_.setFixedHeight(changing_.height());
    } else if (event->type() == QEvent::Leave) {
      release(changing_);
    }
    return false;
  }
  static void release(QWidget& widget) {
    widget.setMinimumHeight(0);
    widget.setMaximumHeight(QWIDGETSIZE_MAX);
  }

private:
  QWidget& changing_;
};

QString endInWords(const model::End& end) { return QString::fromStdString(model::formatEnd(end)); }

QString selectionInWords(const Focus& focus) {
  if (focus.selection().size() > 1) {
    return Inspector::tr("%1 items are selected.").arg(focus.selection().size());
  }
  const auto& couplings = focus.level()->couplings;
  const auto found = std::ranges::find(couplings, focus.selection().front(), &model::Coupling::id);
  return found == couplings.end()
             ? Inspector::tr("A note. Double-click it to edit its text.")
             : Inspector::tr("A coupling from %1 to %2.").arg(endInWords(found->from), endInWords(found->to));
}

void addRootChoice(Document& document, Form& form) {
  form.addNote(Inspector::tr("The model's root is not one of its coupled types."));
  QStringList names;
  for (const model::Type& type : document.model().types) {
    if (type.isCoupled()) {
      names.append(QString::fromStdString(type.name));
    }
  }
  const auto choose = [&document, names](int choice) {
    document.edit(Inspector::tr("Set Root"), [&](model::Model& model) { model.root = names[choice].toStdString(); });
  };
  form.addChoice("root", Inspector::tr("Root"), names, [] { return -1; }, choose, {});
}

void retire(Form* form) {
  if (form != nullptr) {
    form->setParent(nullptr);
    form->deleteLater();
  }
}

} // namespace

Inspector::Inspector(Document& document, Focus& focus, Dialogs& dialogs, QWidget* parent)
    : QWidget(parent), document_(document), focus_(focus), dialogs_(dialogs), column_(new QVBoxLayout),
      sections_(new QVBoxLayout), sectionFrame_(new QWidget), lowerFrame_(new QWidget),
      notice_(makeLabel({}, "notice")) {
  setFocusPolicy(Qt::ClickFocus);
  auto* page = new QWidget;
  page->setLayout(column_);
  column_->setContentsMargins(8, 8, 10, 10);
  column_->setSpacing(8);
  auto* inner = new QWidget;
  inner->setLayout(sections_);
  sections_->setContentsMargins({});
  sections_->setSpacing(8);
  sections_->setSizeConstraint(QLayout::SetMinimumSize);
  auto* frame = new QVBoxLayout(sectionFrame_);
  frame->setContentsMargins({});
  frame->addWidget(inner, 0, Qt::AlignTop);
  lowerFrame_->setLayout(new QVBoxLayout);
  lowerFrame_->layout()->setContentsMargins({});
  new HeightKeeper(*sectionFrame_, *lowerFrame_);
  column_->addWidget(sectionFrame_);
  column_->addWidget(lowerFrame_);
  column_->addStretch(1);
  scroller_ = new SectionScroller(page, tr("Settings"));
  notice_->setObjectName("inspectorNotice");
  notice_->hide();
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(scroller_, 1);
  layout->addWidget(notice_);
  connect(&document, &Document::aboutToChange, notice_, &QWidget::hide);

  followSoon_.setSingleShot(true);
  connect(&followSoon_, &QTimer::timeout, this, &Inspector::follow);
  connect(&document, &Document::changed, this, &Inspector::noteChange);
  connect(&document, &Document::wasReset, this, &Inspector::outdateFields);
  connect(&document, &Document::outlinesRefined, this, &Inspector::noteChange);
  connect(&focus, &Focus::levelChanged, this, &Inspector::noteChange);
  connect(&focus, &Focus::selectionChanged, this, &Inspector::noteChange);
  connect(&focus, &Focus::selectionChanged, this, [this] { HeightKeeper::release(*sectionFrame_); });
  connect(&focus, &Focus::levelChanged, scroller_, [this] {
    if (focus_.isInDiagram()) {
      scroller_->showTop();
    }
  });
  connect(&focus, &Focus::selectionChanged, scroller_, &SectionScroller::startOver);
  follow();
}

void Inspector::addSection(const QString& title, QWidget* content) {
  const bool hidden = content->isHidden() && content->testAttribute(Qt::WA_WState_ExplicitShowHide);
  QLabel* heading = makeLabel(title, "section");
  sections_->addWidget(heading);
  sections_->addWidget(content);
  for (QWidget* follower : {static_cast<QWidget*>(heading), scroller_->addJump(title, heading)}) {
    content->installEventFilter(new TitleFollower(follower));
    follower->setHidden(hidden);
  }
  content->setHidden(hidden);
}

void Inspector::startTyping(const QString& fieldName, const QString& otherwise) {
  fieldsToFocus_ = {fieldName, otherwise};
  followSoon_.start();
}

void Inspector::showNotice(const QString& text) {
  notice_->setText(text);
  notice_->show();
}

void Inspector::noteChange() {
  if (!shape_.empty() && shape() != shape_) {
    outdateFields();
  }
  followSoon_.start();
}

/// The fields refer to what may be gone, so neither a click that is already queued nor losing the focus may edit.
void Inspector::outdateFields() {
  shape_.clear();
  for (QObject* field : upper_->findChildren<QObject*>() + lower_->findChildren<QObject*>()) {
    field->blockSignals(true);
  }
  followSoon_.start();
}

void Inspector::follow() {
  if (shape_.empty()) {
    shape_ = shape();
    rebuild();
  } else {
    upper_->refresh();
    lower_->refresh();
  }
  for (const QString& name : std::exchange(fieldsToFocus_, {})) {
    if (auto* field = name.isEmpty() ? nullptr : findChild<QLineEdit*>(name)) {
      field->setFocus();
      field->selectAll();
      scroller_->keepInView(field);
    }
  }
}

void Inspector::rebuild() {
  const QWidget* typing = QApplication::focusWidget();
  QString focusedField;
  if (upper_ != nullptr && (upper_->isAncestorOf(typing) || lower_->isAncestorOf(typing))) {
    // The field of the same name takes over, as when Tab has just entered a new name.
    for (; typing != upper_ && typing != lower_; typing = typing->parentWidget()) {
      focusedField = typing->objectName().isEmpty() ? focusedField : typing->objectName();
    }
    setFocus();
  }
  retire(std::exchange(upper_, new Form));
  retire(std::exchange(lower_, new Form));
  if (const model::Component* component = focus_.selectedComponent()) {
    addComponentFields(*this, *upper_);
    if (const model::Type* type = document_.model().findType(component->type)) {
      addTypeFields(*this, *lower_, *type);
    }
    addComponentOverrides(*this, *lower_);
  } else if (focus_.level() == nullptr) {
    addRootChoice(document_, *upper_);
  } else if (focus_.isInDiagram()) {
    addDiagramFields(*this, *upper_);
    addTypeFields(*this, *lower_, *focus_.level());
  } else if (focus_.selection().empty()) {
    addSimulationFields(*this, *upper_);
    addTypeFields(*this, *lower_, *focus_.level());
  } else if (selectedArrayWire(focus_) != nullptr) {
    addWireFields(*this, *upper_);
  } else {
    QLabel* note = upper_->addNote({});
    upper_->follow([this, note] { note->setText(selectionInWords(focus_)); });
    addSharedParameters(*this, *upper_);
  }
  column_->insertWidget(0, upper_);
  lowerFrame_->layout()->addWidget(lower_);
  upper_->show();
  lower_->show();
  scroller_->setJumpsVisible(focus_.selectedComponent() != nullptr || focus_.isInDiagram());
  const bool sameSubject = std::exchange(subject_, shape_.front()) == shape_.front();
  if (auto* field = sameSubject && !focusedField.isEmpty() ? findChild<QWidget*>(focusedField) : nullptr) {
    field->setFocus(Qt::TabFocusReason);
  }
}

std::vector<std::string> Inspector::shape() const {
  const model::Model& model = document_.model();
  const model::Component* component = focus_.selectedComponent();
  const model::Type* type = component != nullptr ? model.findType(component->type) : focus_.level();
  std::vector<std::string> shape;
  const auto add = [&](auto number) { shape.push_back(std::to_string(number)); };
  add(component != nullptr ? component->id : 0);
  add(focus_.selection().empty());
  if (type != nullptr) {
    add(type - model.types.data());
    add(static_cast<int>(type->kind()));
    add(type->inputs.size());
    add(type->outputs.size());
    add(type->parameters.size());
  } else {
    shape.push_back(component != nullptr ? component->type : std::to_string(model.types.size()));
  }
  if (component != nullptr) {
    std::ranges::transform(parameterSpecsOf(document_, *component), std::back_inserter(shape), &ParameterSpec::name);
    std::ranges::copy(undeclaredParameters(document_, *component), std::back_inserter(shape));
    add(component->isArray());
  } else if (const model::Coupling* wire = selectedArrayWire(focus_)) {
    add(wire->id);
    add(focus_.level()->isWholeArray(wire->from) && focus_.level()->isWholeArray(wire->to));
    add(wire->pattern ? static_cast<int>(*wire->pattern) : 0);
  } else {
    std::ranges::transform(sharedParameterSpecs(*this), std::back_inserter(shape), &ParameterSpec::name);
    add(qHashRange(focus_.selection().begin(), focus_.selection().end()));
  }
  if (focus_.isInDiagram()) {
    std::ranges::copy(diagramShapeOf(focus_), std::back_inserter(shape));
  }
  return shape;
}

QStringList confluenceChoices(const QString& unset) { return {unset, "internal-first", "external-first", "custom"}; }

int choiceOf(std::optional<Confluence> confluence) { return confluence ? static_cast<int>(*confluence) + 1 : 0; }

std::optional<Confluence> confluenceOf(int choice) {
  return choice > 0 ? std::optional(static_cast<Confluence>(choice - 1)) : std::nullopt;
}

} // namespace devs::gui
