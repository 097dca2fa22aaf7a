#pragma once

#include "document/document.h"

#include <QObject>
#include <QTimer>

namespace devs::gui {

class Channel;

/// Checks a document on another thread, soon after the edits pause. A check that is stuck in Lua is abandoned.
class Checker : public QObject {
public:
  /// `deliver` gets only results for the document as it is then.
  Checker(const Document& document, std::function<void(model::Report)> deliver);
  ~Checker() override;

  void schedule();
  [[nodiscard]] bool isIdle() const { return !wanted_ && !job_; }

private:
  void start();
  void finish(model::Report result);

  const Document& document_;
  std::function<void(model::Report)> deliver_;
  QTimer pause_;
  bool wanted_ = false;
  std::shared_ptr<Channel> job_;
};

} // namespace devs::gui
