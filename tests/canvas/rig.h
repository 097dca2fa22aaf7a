#pragma once

#include "canvas/canvas.h"
#include "canvas/editor.h"
#include "canvas/pane.h"
#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "model/json.h"

#include <QAction>
#include <QApplication>
#include <QTest>
#include <QUndoStack>

namespace devs::test {

/// A model whose root has the given keys, beside a few small types to place in it.
inline model::Model modelWithRoot(const std::string& keys) {
  return model::readModel(R"({"format": "devs-studio", "version": 1, "root": "Top", "types": {
    "Emitter": {"outputs": ["out"], "script": ""},
    "Relay": {"inputs": ["in"], "outputs": ["out"], "parameters": {"gain": 1}, "script": ""},
    "Drain": {"inputs": ["in"], "script": ""},
    "Cell": {"inputs": ["first", "second"], "outputs": ["done"],
             "components": [{"name": "inner", "type": "Relay"}],
             "couplings": [{"from": "first", "to": "inner.in"}, {"from": "inner.out", "to": "done"}]},
    "Top": {)" + keys + "}}}");
}

/// Three nodes in a row, with the first two coupled.
inline model::Model row() {
  return modelWithRoot(R"("components": [
    {"name": "a", "type": "Emitter", "position": [0, 0]},
    {"name": "b", "type": "Relay", "position": [300, 0]},
    {"name": "c", "type": "Drain", "position": [600, 0]}],
    "couplings": [{"from": "a.out", "to": "b.in"}])");
}

/// Gives one text to every question, and keeps the errors.
struct CannedDialogs : gui::Dialogs {
  QString openFolder(const QString& /*title*/) override { return answer; }
  QString openFile(const QString& /*title*/, const QString& /*filter*/) override { return answer; }
  QString saveFile(const QString& /*title*/, const QString& /*name*/, const QString& /*filter*/,
                   QString* /*chosen*/) override {
    return answer;
  }
  int ask(const QString& /*title*/, const QString& /*question*/, const QStringList& /*answers*/) override { return 0; }
  void offer(const QString& /*question*/, const QStringList& /*answers*/,
             const std::function<void(int)>& /*answered*/) override {}
  std::optional<QString> askText(const QString& /*title*/, const QString& /*label*/, const QString& /*old*/) override {
    return answer;
  }
  void showError(const QString& /*title*/, const QString& message) override { errors << message; }

  QString answer;
  QStringList errors;
};

/// The real pane on a model, at the actual size, driven in the diagram's own units.
struct Rig {
  explicit Rig(model::Model model) {
    document.reset(std::move(model));
    pane.resize(1100, 700);
    pane.show();
    pane.activateWindow();
    if (!QTest::qWaitForWindowActive(&pane, 60'000)) {
      throw std::runtime_error("the window did not open");
    }
    canvas.setFocus();
    canvas.setViewport({{-100, -150}, 1});
  }

  [[nodiscard]] const gui::canvas::Diagram& diagram() const { return canvas.editor().diagram(); }
  [[nodiscard]] const model::Type& level() const { return *focus.level(); }
  [[nodiscard]] int steps() const { return document.undoStack().index(); }
  [[nodiscard]] const gui::canvas::Node& node(const std::string& name) const {
    return diagram().nodes.at(std::ranges::find(diagram().nodes, name, &gui::canvas::Node::name) -
                              diagram().nodes.begin());
  }
  [[nodiscard]] QPointF corner(const std::string& name) const { return node(name).box.topLeft(); }
  [[nodiscard]] QPointF header(const std::string& name) const { return corner(name) + QPointF(40, 10); }
  [[nodiscard]] QPointF source(const model::End& end) const {
    return diagram().position(diagram().findPin(end, true).value());
  }
  [[nodiscard]] QPointF target(const model::End& end) const {
    return diagram().position(diagram().findPin(end, false).value());
  }
  [[nodiscard]] QPoint pixel(QPointF point) const { return canvas.viewport().toPixel(point).toPoint(); }

  /// The model's couplings, as "a.out>b.in c.out>d.in".
  [[nodiscard]] QString wires() const {
    QStringList all;
    for (const model::Coupling& coupling : level().couplings) {
      all << gui::canvas::formatPin(coupling.from) + ">" + gui::canvas::formatPin(coupling.to);
    }
    return all.join(' ');
  }
  [[nodiscard]] QString notice() const { return pane.findChild<QWidget*>("canvasNotice")->property("text").toString(); }

  void click(QPointF point, Qt::KeyboardModifiers keys = {}) {
    QTest::mouseClick(&canvas, Qt::LeftButton, keys, pixel(point));
  }
  void doubleClick(QPointF point) { QTest::mouseDClick(&canvas, Qt::LeftButton, {}, pixel(point)); }
  void press(QPointF point) { QTest::mousePress(&canvas, Qt::LeftButton, {}, pixel(point)); }
  void moveTo(QPointF point) {
    QTest::mouseMove(&canvas, pixel(point));
    canvas.repaint();
  }
  void release(QPointF point) { QTest::mouseRelease(&canvas, Qt::LeftButton, {}, pixel(point)); }
  void drag(QPointF from, QPointF to) {
    press(from);
    moveTo((from + to) / 2);
    moveTo(to);
    release(to);
  }
  static void key(Qt::Key key, Qt::KeyboardModifiers keys = {}) {
    QTest::keyClick(QApplication::focusWidget(), key, keys);
  }
  /// Each letter goes to whatever has the focus by then, and Enter follows.
  static void enter(const QString& text) {
    for (const QChar letter : text) {
      QTest::keyClick(QApplication::focusWidget(), letter.toLatin1());
    }
    key(Qt::Key_Return);
  }
  void trigger(const char* action) const { pane.findChild<QAction*>(action)->trigger(); }

  gui::Document document{std::make_shared<Library>()};
  gui::Focus focus{document};
  CannedDialogs dialogs;
  gui::canvas::Pane pane{document, focus, dialogs};
  gui::canvas::Canvas& canvas = pane.canvas();
};

} // namespace devs::test
