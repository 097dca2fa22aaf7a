#pragma once

#include "canvas/diagram.h"

#include <QObject>

class QProcess;

namespace devs::gui::canvas {

class Editor;

/// Lays the open level out with Graphviz's `dot`, in another process. Any change to the diagram cancels it.
class GraphvizLayout : public QObject {
  Q_OBJECT

public:
  explicit GraphvizLayout(Editor& editor, QObject* parent = nullptr);
  ~GraphvizLayout() override;

  void start();
  void cancel();
  [[nodiscard]] bool isRunning() const { return process_ != nullptr; }

Q_SIGNALS:
  void runningChanged(bool running);
  void applied();

private:
  void collect();

  Editor& editor_;
  QProcess* process_ = nullptr;
};

} // namespace devs::gui::canvas
