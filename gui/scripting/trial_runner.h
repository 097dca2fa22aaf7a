#pragma once

#include "scripting/trial.h"

#include <QObject>

#include <functional>
#include <memory>

namespace devs::gui {

class Channel;
class Document;

/// Runs trials on another thread, one at a time. A trial that is stuck in Lua is abandoned.
class TrialRunner : public QObject {
public:
  TrialRunner(const Document& document, std::function<void(const TrialResult&)> deliver);
  ~TrialRunner() override;

  /// Takes the place of any trial under way, whose result is never delivered.
  void start(Trial trial);
  void cancel();

private:
  void startWaiting();
  void finish(const TrialResult& result);

  const Document& document_;
  std::function<void(const TrialResult&)> deliver_;
  std::optional<Trial> waiting_;
  std::shared_ptr<Channel> job_;
};

} // namespace devs::gui
