#pragma once

#include "document/document.h"
#include "document/focus.h"
#include "plots/chart.h"
#include "plots/plots_panel.h"
#include "plots/statistics_table.h"
#include "simulation/run_controller.h"
#include "support/paths.h"
#include "window_fixture/window_fixture.h"

#include <QCheckBox>
#include <QFile>
#include <QLabel>
#include <QMenu>
#include <QTest>
#include <QToolButton>
#include <QUndoStack>

#define EVENTUALLY(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, test::patience)

namespace devs::gui {

/// The clock ticks at 2, 4, 6 and 8, and the run ends at 9. The echo answers in the next round.
inline constexpr auto clockModel = R"json({
  "format": "devs-studio", "version": 1, "root": "Top", "simulation": { "until": 9 },
  "types": {
    "Clock": { "outputs": ["tick", "job", "wave"], "script": [
      "function init() return { n = 0, phase = 'even', seen = {}, gap = 1, tick = 7 } end",
      "function ta() return 2 end",
      "function internal(s)",
      "  s.n = s.n + 1; s.seen[s.n] = true; s.phase = s.n % 2 == 0 and 'even' or 'odd'",
      "  s.gap = s.n == 2 and inf or 1",
      "  emit('tick', s.n * 10); emit('job', { size = s.n * s.n })",
      "  if s.n == 1 then emit('wave', { signal = { 0, 6, -1 } }) end",
      "end" ] },
    "Echo": { "inputs": ["in"], "outputs": ["out"], "script": [
      "function external(s, e, bag) emit('out', bag:last('in') + 1) end" ] },
    "Top": { "outputs": ["done"],
      "components": [ { "name": "clock", "type": "Clock", "position": [0, 0] },
                      { "name": "echo", "type": "Echo", "position": [260, 0] } ],
      "couplings": [ { "from": "clock.tick", "to": "echo.in" }, { "from": "echo.out", "to": "done" } ] }
  }
})json";

inline constexpr Ticks second = 1'000'000'000;
inline constexpr auto wholeCount = "0:0 2:0 2:1 4:1 4:2 6:2 6:3 8:3 8:4 9:4";

class Bench : public test::WindowFixture {
public:
  /// Each plot is its kind and then its addresses, and "; " comes between plots.
  explicit Bench(const QString& plots = {}) {
    openJson(clockModel);
    showDock("plotsDock");
    document().edit("Plots", [&](model::Model& model) {
      for (const QString& plot : plots.split("; ", Qt::SkipEmptyParts)) {
        model.plots.push_back({.kind = plot.section(' ', 0, 0).toStdString()});
        for (const QString& address : plot.split(' ').mid(1)) {
          model.plots.back().series.push_back({.address = address.toStdString()});
        }
      }
    });
    run().setPace({});
  }

  Chart& chart(std::size_t index = 0) { return *find<PlotsPanel>()->charts().at(index); }

  QString points(std::size_t index = 0, std::size_t trace = 0) {
    const std::vector<Trace>& traces = chart(index).figure().traces;
    QStringList words;
    for (const Vertex& point : trace < traces.size() ? traces[trace].points : std::vector<Vertex>()) {
      words << (std::isnan(point.y) ? QString("gap") : QString("%1:%2").arg(point.x).arg(point.y));
    }
    return words.join(' ');
  }

  QPoint pointAt(double x, std::size_t index = 0) {
    const Range range = chart(index).figure().x.range;
    const QRect area = chart(index).area();
    return {area.left() + qRound((x - range.from) / range.size() * area.width()), area.center().y()};
  }

  void hover(double x) {
    const QPoint at = pointAt(x);
    QMouseEvent move(QEvent::MouseMove, at, chart().mapToGlobal(at), Qt::NoButton, Qt::NoButton, Qt::NoModifier);
    QCoreApplication::sendEvent(&chart(), &move);
  }

  void turnWheel(double x) {
    QWheelEvent wheel(pointAt(x), {}, {}, {0, 120}, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&chart(), &wheel);
  }

  void choose(const QString& actionName, std::size_t index = 0) {
    QTest::mouseClick(chart(index).findChild<QToolButton*>("chartMenuButton"), Qt::LeftButton);
    auto* menu = window().findChildren<QMenu*>("chartMenu").last();
    // Qt 6.8 ignores a click that no movement of the mouse has led to.
    menu->setActiveAction(menu->findChild<QAction*>(actionName));
    QTest::keyClick(menu, Qt::Key_Return);
  }

  bool offers(const QString& address) { return window().findChild<QCheckBox*>(address) != nullptr; }
  void tick(const QString& address) {
    auto* box = find<QCheckBox>(address); // It may be too new to have been laid out.
    QTest::mouseClick(box, Qt::LeftButton, {}, {8, box->height() / 2});
  }

  QString statistics(int row) {
    const auto* table = find<StatisticsTable>();
    QStringList cells;
    for (int column = 0; row < table->rowCount() && column < table->columnCount(); ++column) {
      cells << table->item(row, column)->text();
    }
    return cells.join(' ');
  }
};

inline int pixelsOf(const QImage& image, const QColor& colour) {
  int count = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      count += image.pixel(x, y) == colour.rgb() ? 1 : 0;
    }
  }
  return count;
}

} // namespace devs::gui
