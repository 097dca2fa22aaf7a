// Opens 5,000 nodes and 10,000 wires on a 1366 × 768 canvas, then pans, zooms and drags with real input events,
// painting every frame in software. Exits with 1 if a target is missed.

#include "canvas/canvas.h"
#include "canvas/editor.h"
#include "document/document.h"
#include "document/focus.h"
#include "model/json.h"

#include <QApplication>
#include <QMouseEvent>

#include <cstdio>
#include <random>

namespace {

using namespace devs;
using gui::canvas::Canvas;
using gui::canvas::Viewport;

constexpr int columns = 70;
constexpr int nodes = 5000;
constexpr int frames = 60;

/// Each node feeds the next, and one more that is up to three rows and columns away; one in fifty is anywhere.
std::string gridFile(bool withPositions) {
  std::mt19937 random(1);
  model::Type top{.name = "Top"};
  const auto name = [](std::size_t index) { return "node" + std::to_string(index % nodes); };
  for (int i = 0; i < nodes; ++i) {
    const int row = i / columns;
    top.components.push_back({.name = name(i), .type = "Relay", .parameters = {{"gain", i}}});
    if (withPositions) {
      top.components.back().position = model::Point{220.0 * (i % columns), 150.0 * row};
    }
    const std::size_t near = nodes + i + (random() % 7) * columns + random() % 7 - 3 * std::size_t{columns + 1};
    top.couplings.push_back({.from = {name(i), "out"}, .to = {name(i + 1), "in"}});
    top.couplings.push_back({.from = {name(i), "spill"}, .to = {name(i % 50 == 0 ? random() : near), "side"}});
  }
  const model::Type relay{.name = "Relay",
                          .inputs = {"in", "side"},
                          .outputs = {"out", "spill"},
                          .parameters = {{"gain", 1}},
                          .script = ""};
  return model::writeModel({.root = "Top", .types = {relay, top}});
}

double secondsFor(const std::function<void()>& work) {
  QElapsedTimer timer;
  timer.start();
  work();
  return static_cast<double>(timer.nsecsElapsed()) * 1e-9;
}

void sendMouse(Canvas& canvas, QEvent::Type type, Qt::MouseButton button, QPointF pixel) {
  QMouseEvent event(type, pixel, pixel, type == QEvent::MouseMove ? Qt::NoButton : button, button, {});
  QApplication::sendEvent(&canvas, &event);
}

double framesPerSecond(Canvas& canvas, const std::function<void(int)>& input) {
  return frames / secondsFor([&] {
           for (int frame = 1; frame <= frames; ++frame) {
             input(frame);
             canvas.repaint();
           }
         });
}

double dragRate(Canvas& canvas, Qt::MouseButton button, QPointF start) {
  sendMouse(canvas, QEvent::MouseButtonPress, button, start);
  const double rate = framesPerSecond(
      canvas, [&](int frame) { sendMouse(canvas, QEvent::MouseMove, button, start + QPointF(5, 3) * frame); });
  QKeyEvent escape(QEvent::KeyPress, Qt::Key_Escape, {});
  QApplication::sendEvent(&canvas, &escape);
  sendMouse(canvas, QEvent::MouseButtonRelease, button, start);
  return rate;
}

double zoomRate(Canvas& canvas) {
  return framesPerSecond(canvas, [&](int frame) {
    const QPointF middle = canvas.rect().center();
    QWheelEvent wheel(middle, middle, {}, {0, frame <= frames / 2 ? 7 : -8}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&canvas, &wheel);
  });
}

} // namespace

int main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  gui::Document document(std::make_shared<Library>());
  gui::Focus focus(document);
  gui::canvas::Editor editor(document, focus);
  Canvas canvas(editor);
  canvas.resize(1366, 768);
  canvas.show();
  QApplication::processEvents();

  bool met = true;
  std::puts("Canvas: 5,000 nodes and 10,000 wires. Targets: open in 1 s, 30 frames a second.");
  for (const bool withPositions : {false, true}) {
    const std::string file = gridFile(withPositions);
    const double seconds = secondsFor([&] {
      document.reset(model::readModel(file));
      canvas.repaint();
    });
    std::printf("open, %s positions: %.2f s\n", withPositions ? "with" : "without", seconds);
    met = met && seconds < 1;
  }

  std::puts("  zoom    pan   zoom   drag  (frames a second)");
  const QRectF middle = editor.diagram().nodes[nodes / 2].box;
  for (const double scale : {canvas.viewport().scale, 0.12, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0, 2.0}) {
    const Viewport view{middle.center() - QPointF(683, 384) / scale, scale};
    canvas.setViewport(view);
    const double pan = dragRate(canvas, Qt::MiddleButton, {300, 300});
    canvas.setViewport(view);
    const double zoom = zoomRate(canvas);
    canvas.setViewport(view);
    const double drag = dragRate(canvas, Qt::LeftButton, view.toPixel(middle.center()));
    std::printf("%5.0f%% %6.0f %6.0f %6.0f\n", scale * 100, pan, zoom, drag);
    met = met && std::min({pan, zoom, drag}) >= 30;
  }
  return met ? 0 : 1;
}
