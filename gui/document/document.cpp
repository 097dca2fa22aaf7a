#include "document/document.h"

#include "document/checker.h"
#include "document/delta.h"
#include "document/outliner.h"

#include <QFileInfo>
#include <QUndoStack>

namespace devs::gui {

struct Document::State {
  State(Document& owner, std::shared_ptr<const Library> types)
      : document(owner), library(std::move(types)), outliner(model, *library),
        checker(owner, [this](model::Report result) { takeCheck(std::move(result)); }) {}

  /// Runs `function` on the draft and takes the draft back, leaving only the difference.
  Delta tryOnDraft(const std::function<void(model::Model&)>& function) {
    try {
      function(draft);
    } catch (...) {
      draft = model;
      throw;
    }
    Delta delta(model, draft);
    delta.turnInto(Delta::Before, draft);
    return delta;
  }

  void apply(const Delta& delta, Delta::Version target) {
    delta.turnInto(target, model);
    delta.turnInto(target, draft);
    snapshot.reset();
    outliner.forgetCouplings();
    const Change change = delta.describe(target);
    if (change.outdatesRun || change.simulation || change.plots || change.breakpoints || change.experiment) {
      checker.schedule();
    }
    unannounced.push_back(change);
  }

  /// Changes are announced once the undo stack has settled, so that a slot may make an edit of its own.
  void announce() {
    while (!unannounced.empty()) {
      const Change change = std::move(unannounced.front());
      unannounced.erase(unannounced.begin());
      Q_EMIT document.changed(change);
    }
  }

  void takeCheck(model::Report result) {
    faults = std::move(result.faults);
    if (outliner.refine(std::move(result.ports))) {
      Q_EMIT document.outlinesRefined();
    }
    Q_EMIT document.checked();
  }

  Document& document;
  std::shared_ptr<const Library> library;
  model::Model model;
  /// Equal to `model` between edits. Keeping it spares each edit a copy of the whole.
  model::Model draft;
  std::shared_ptr<const model::Model> snapshot;
  std::vector<Change> unannounced;
  bool pushing = false;
  QUndoStack undoStack;
  QString filePath;
  script::Limits limits;
  std::vector<model::Fault> faults;
  Outliner outliner;
  Checker checker;
};

class Document::Command : public QUndoCommand {
public:
  Command(State& state, const QString& label, Delta delta, QString mergeKey)
      : QUndoCommand(label), state_(state), delta_(std::move(delta)), mergeKey_(std::move(mergeKey)) {}

  void undo() override { turnInto(Delta::Before); }
  void redo() override { turnInto(Delta::After); }
  [[nodiscard]] int id() const override { return mergeKey_.isEmpty() ? -1 : 1; }

  bool mergeWith(const QUndoCommand* other) override {
    const auto& next = *static_cast<const Command*>(other);
    if (next.mergeKey_ != mergeKey_) {
      return false;
    }
    next.delta_.turnInto(Delta::Before, state_.draft);
    delta_.turnInto(Delta::Before, state_.draft);
    delta_ = Delta(state_.draft, state_.model);
    delta_.turnInto(Delta::After, state_.draft);
    setObsolete(delta_.empty());
    return true;
  }

private:
  void turnInto(Delta::Version target) {
    if (state_.pushing) {
      state_.apply(delta_, target);
      return;
    }
    Q_EMIT state_.document.aboutToChange();
    state_.apply(delta_, target);
    state_.announce();
  }

  State& state_;
  Delta delta_;
  QString mergeKey_;
};

Document::Document(std::shared_ptr<const Library> library, QObject* parent)
    : QObject(parent), state_(std::make_unique<State>(*this, std::move(library))) {
  connect(&state_->undoStack, &QUndoStack::cleanChanged, this, &Document::fileStateChanged);
  reset(emptyModel());
}

Document::~Document() { state_->undoStack.disconnect(); }

model::Model Document::emptyModel() { return {.root = "Model", .types = {{.name = "Model"}}}; }

const model::Model& Document::model() const { return state_->model; }

std::shared_ptr<const model::Model> Document::snapshot() const {
  if (!state_->snapshot) {
    state_->snapshot = std::make_shared<const model::Model>(state_->model);
  }
  return state_->snapshot;
}

const std::shared_ptr<const Library>& Document::library() const { return state_->library; }

QUndoStack& Document::undoStack() const { return state_->undoStack; }

bool Document::edit(const QString& label, const std::function<void(model::Model&)>& function, const QString& mergeKey) {
  Delta delta = state_->tryOnDraft(function);
  if (delta.empty()) {
    return false;
  }
  Q_EMIT aboutToChange();
  state_->pushing = true;
  state_->undoStack.push(new Command(*state_, label, std::move(delta), mergeKey));
  state_->pushing = false;
  state_->announce();
  return true;
}

bool Document::editType(const std::string& type, const QString& label,
                        const std::function<void(model::Type&)>& function, const QString& mergeKey) {
  const auto onType = [&](model::Model& draft) {
    if (model::Type* found = draft.findType(type)) {
      function(*found);
    }
  };
  return edit(label, onType, mergeKey);
}

void Document::reset(model::Model model, const QString& filePath) {
  Q_EMIT aboutToChange();
  state_->model = std::move(model);
  state_->draft = state_->model;
  state_->filePath = filePath;
  state_->snapshot.reset();
  state_->faults.clear();
  state_->outliner.forgetCouplings();
  state_->checker.schedule();
  state_->undoStack.clear();
  Q_EMIT wasReset();
  Q_EMIT fileStateChanged();
}

QString Document::filePath() const { return state_->filePath; }

QString Document::baseName() const {
  if (state_->filePath.isEmpty()) {
    return state_->model.root.empty() ? tr("Model") : QString::fromStdString(state_->model.root);
  }
  const QFileInfo file(QFileInfo(state_->filePath).completeBaseName());
  return file.suffix() == "devs" ? file.completeBaseName() : file.fileName();
}

bool Document::isModified() const { return !state_->undoStack.isClean(); }

void Document::markSaved(const QString& filePath) {
  state_->filePath = filePath;
  state_->undoStack.setClean();
  Q_EMIT fileStateChanged();
}

Outline Document::outline(const model::Type& owner, const model::Component& component) const {
  return state_->outliner.outline(owner, component);
}

const std::vector<model::Fault>& Document::faults() const { return state_->faults; }

bool Document::isChecked() const { return state_->checker.isIdle(); }

script::Limits Document::scriptLimits() const { return state_->limits; }

void Document::setScriptLimits(const script::Limits& limits) {
  state_->limits = limits;
  state_->checker.schedule();
}

} // namespace devs::gui
