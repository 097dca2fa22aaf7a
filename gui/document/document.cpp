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
    const bool isResized = std::exchange(shapes, std::move(result.shapes)) != shapes;
    if (outliner.refine(std::move(result.ports)) || isResized) {
      Q_EMIT document.outlinesRefined();
    }
    Q_EMIT document.checked();
  }

  Document& document;
  std::shared_ptr<const Library> library;
  decltype(model::Report::shapes) shapes;
  model::Model model;
  /// Equal to `model` between edits. Keeping it spares each edit a copy of the whole.
  model::Model draft;
  std::shared_ptr<const model::Model> snapshot;
  std::vector<Change> unannounced;
  std::function<void(model::Model&)> typing;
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
      : QUndoCommand(label), state_(state), delta_(std::move(delta)), mergeKey_(std::move(mergeKey)),
        needsSaving_(!delta_.isOfBreakpointsAlone()) {}

  [[nodiscard]] bool needsSaving() const { return needsSaving_; }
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
  bool needsSaving_;
};

Document::Document(std::shared_ptr<const Library> library, QObject* parent)
    : QObject(parent), state_(std::make_unique<State>(*this, std::move(library))) {
  connect(&state_->undoStack, &QUndoStack::cleanChanged, this, &Document::fileStateChanged);
  connect(&state_->undoStack, &QUndoStack::indexChanged, this, &Document::fileStateChanged);
  reset(emptyModel());
}

Document::~Document() { state_->undoStack.disconnect(); }

model::Model Document::emptyModel() { return {.root = "Model", .types = {{.name = "Model"}}}; }

const model::Model& Document::model() const { return state_->model; }

std::shared_ptr<const model::Model> Document::snapshot() const {
  if (!state_->snapshot) {
    model::Model copy = state_->model;
    copy.folder = folder().toStdString();
    state_->snapshot = std::make_shared<const model::Model>(std::move(copy));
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
  if (state_->undoStack.canRedo() && !isModified()) {
    state_->undoStack.setClean(); // Or a step that is undone, and now dropped, would take the saved state with it.
  }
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

void Document::setTyping(std::function<void(model::Model&)> edit) {
  state_->typing = std::move(edit);
  Q_EMIT typingChanged();
}

const std::function<void(model::Model&)>& Document::typing() const { return state_->typing; }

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

bool Document::isModified() const {
  const QUndoStack& stack = state_->undoStack;
  if (stack.cleanIndex() < 0) {
    return true;
  }
  const auto [first, last] = std::minmax({stack.cleanIndex(), stack.index()});
  for (int step = first; step < last; ++step) {
    // A macro of several edits is no Command.
    const auto* command = dynamic_cast<const Command*>(stack.command(step));
    if (command == nullptr || command->needsSaving()) {
      return true;
    }
  }
  return false;
}

QString Document::folder() const { return filePath().isEmpty() ? QString() : QFileInfo(filePath()).absolutePath(); }

void Document::markSaved(const QString& filePath) {
  const QString oldFolder = folder();
  state_->filePath = filePath;
  if (folder() != oldFolder) {
    state_->snapshot.reset();
    checkAgain();
  }
  state_->undoStack.setClean();
  Q_EMIT fileStateChanged();
}

ArrayShape Document::shapeOf(const model::Component& component) const {
  const auto found = state_->shapes.find(component.id);
  return component.isArray() && found != state_->shapes.end() ? found->second : ArrayShape();
}

Outline Document::outline(const model::Type& owner, const model::Component& component) const {
  return state_->outliner.outline(owner, component);
}

const std::vector<model::Fault>& Document::faults() const { return state_->faults; }

bool Document::isChecked() const { return state_->checker.isIdle(); }

void Document::checkAgain() { state_->checker.schedule(); }

script::Limits Document::scriptLimits() const { return state_->limits; }

void Document::setScriptLimits(const script::Limits& limits) {
  state_->limits = limits;
  state_->checker.schedule();
}

} // namespace devs::gui
