#pragma once

#include "document/change.h"
#include "model/check.h"
#include "script/limits.h"

#include <QObject>

#include <functional>
#include <memory>

class QUndoStack;

namespace devs::gui {

/// What a component shows to its neighbours.
struct Outline {
  enum class Kind : std::uint8_t { Missing, Native, Scripted, Coupled };

  Kind kind = Kind::Missing;
  /// For a missing type, the ports that its couplings name.
  Ports ports{};
  /// The parameters at which a coupling may end.
  std::vector<std::string> liveParameters{};
  /// As `TypeInfo::inputMarks` gives them, or none.
  std::vector<std::string> inputMarks{};
  /// Set for Kind::Native.
  AtomicTypePtr native{};
};

/// The open model. Only `edit`, undo and redo change it.
class Document : public QObject {
  Q_OBJECT

public:
  /// Starts as `emptyModel()`.
  explicit Document(std::shared_ptr<const Library> library, QObject* parent = nullptr);
  ~Document() override;

  /// One coupled type, "Model", as the root.
  static model::Model emptyModel();

  /// Pointers into it last until the next change.
  [[nodiscard]] const model::Model& model() const;
  /// A copy that any thread may keep. Calls between two changes share one.
  [[nodiscard]] std::shared_ptr<const model::Model> snapshot() const;
  [[nodiscard]] const std::shared_ptr<const Library>& library() const;
  [[nodiscard]] QUndoStack& undoStack() const;

  /// Runs `function` at once on a draft of the model, and makes the difference one undo step named `label`.
  /// With no difference there is no step, and the result is false. If `function` throws, nothing changes and the
  /// exception passes on. Consecutive edits with the same non-empty `mergeKey` become one step.
  bool edit(const QString& label, const std::function<void(model::Model&)>& function, const QString& mergeKey = {});
  /// The same for one type. Does nothing if the model has no such type.
  bool editType(const std::string& type, const QString& label, const std::function<void(model::Type&)>& function,
                const QString& mergeKey = {});

  /// Tells the autosave of an edit that is still being typed, or with no function that there is none.
  void setTyping(std::function<void(model::Model&)> edit);
  [[nodiscard]] const std::function<void(model::Model&)>& typing() const;

  /// Replaces the model and forgets the undo history. `filePath` is empty for a model that has no file yet.
  void reset(model::Model model, const QString& filePath = {});
  [[nodiscard]] QString filePath() const;
  /// That of the file, or nothing.
  [[nodiscard]] QString folder() const;
  /// The file's name without ".devs.json", or with no file the root's name: a stem for exported files.
  [[nodiscard]] QString baseName() const;
  /// Breakpoints do not count.
  [[nodiscard]] bool isModified() const;
  void markSaved(const QString& filePath);

  /// For a component of `owner`, at once and with no Lua. Where ports depend on an expression, they are a guess
  /// until `outlinesRefined`.
  /// Of an array, as the last check found it. With no size until then, or if its count is at fault.
  [[nodiscard]] ArrayShape shapeOf(const model::Component& component) const;
  [[nodiscard]] Outline outline(const model::Type& owner, const model::Component& component) const;
  /// From the latest background check.
  [[nodiscard]] const std::vector<model::Fault>& faults() const;
  /// False while `faults` lags behind the edits.
  [[nodiscard]] bool isChecked() const;
  /// For a change outside the model, as to a library.
  void checkAgain();

  /// The user's setting, for everything that runs this model's scripts.
  [[nodiscard]] script::Limits scriptLimits() const;
  void setScriptLimits(const script::Limits& limits);

Q_SIGNALS:
  /// Before any edit, undo, redo or reset. A slot must not edit.
  void aboutToChange();
  void changed(const devs::gui::Change& change);
  /// Another model took this one's place. `changed` is not emitted.
  void wasReset();
  /// `filePath` or `isModified` changed.
  void fileStateChanged();
  void typingChanged();
  /// `faults` is up to date.
  void checked();
  /// The check found other ports than `outline` had guessed.
  void outlinesRefined();

private:
  class Command;
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace devs::gui
