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

QString endInWords(const model::End& end) {
  return QString::fromStdString(end.component.empty() ? end.port : end.component + '.' + end.port);
}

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
    if (!type.script) {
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
      notice_(makeLabel({}, "notice")) {
  setFocusPolicy(Qt::ClickFocus);
  auto* page = new QWidget;
  page->setLayout(column_);
  column_->setContentsMargins(8, 8, 10, 10);
  column_->setSpacing(8);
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
  connect(&focus, &Focus::levelChanged, this, &Inspector::noteChange);
  connect(&focus, &Focus::selectionChanged, this, &Inspector::noteChange);
  connect(&focus, &Focus::selectionChanged, scroller_, &SectionScroller::startOver);
  follow();
}

void Inspector::addSection(const QString& title, QWidget* content) {
  const bool hidden = content->isHidden() && content->testAttribute(Qt::WA_WState_ExplicitShowHide);
  QLabel* heading = makeLabel(title, "section");
  column_->insertWidget(column_->indexOf(lower_), heading);
  column_->insertWidget(column_->indexOf(lower_), content);
  for (QWidget* follower : {static_cast<QWidget*>(heading), scroller_->addJump(title, heading)}) {
    content->installEventFilter(new TitleFollower(follower));
    follower->setHidden(hidden);
  }
  content->setHidden(hidden);
}

void Inspector::startTyping(const QString& fieldName) {
  fieldToFocus_ = fieldName;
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
  if (const QString name = std::exchange(fieldToFocus_, {}); !name.isEmpty()) {
    if (auto* field = findChild<QLineEdit*>(name)) {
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
  } else if (focus_.selection().empty()) {
    addSimulationFields(*this, *upper_);
    addTypeFields(*this, *lower_, *focus_.level());
  } else {
    QLabel* note = upper_->addNote({});
    upper_->follow([this, note] { note->setText(selectionInWords(focus_)); });
  }
  column_->insertWidget(0, upper_);
  column_->insertWidget(column_->count() - 1, lower_);
  upper_->show();
  lower_->show();
  scroller_->setJumpsVisible(focus_.selectedComponent() != nullptr);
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
    add(type->script.has_value());
    add(type->inputs.size());
    add(type->outputs.size());
    add(type->parameters.size());
  } else {
    shape.push_back(component != nullptr ? component->type : std::to_string(model.types.size()));
  }
  if (component != nullptr) {
    std::ranges::transform(parameterSpecsOf(document_, *component), std::back_inserter(shape), &ParameterSpec::name);
    std::ranges::copy(undeclaredParameters(document_, *component), std::back_inserter(shape));
  }
  return shape;
}

QStringList confluenceChoices(const QString& unset) { return {unset, "internal-first", "external-first", "custom"}; }

int choiceOf(std::optional<Confluence> confluence) { return confluence ? static_cast<int>(*confluence) + 1 : 0; }

std::optional<Confluence> confluenceOf(int choice) {
  return choice > 0 ? std::optional(static_cast<Confluence>(choice - 1)) : std::nullopt;
}

} // namespace devs::gui
