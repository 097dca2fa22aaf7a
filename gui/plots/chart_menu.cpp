#include "plots/chart_menu.h"

#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "plots/chart.h"
#include "plots/figures.h"
#include "plots/plot_edits.h"

#include <QActionGroup>

namespace devs::gui {
namespace {

constexpr std::size_t mostChoices = 40;

void editPlot(Document& document, std::size_t index, const QString& label,
              const std::function<void(model::Plot&)>& function) {
  document.edit(label, [&](model::Model& model) { function(model.plots.at(index)); });
}

/// The plot's own series, and then those of other plots or, for a sequence chart, the open level's components.
model::Plot choicesFor(const model::Plot& plot, const model::Model& model, const Focus& focus) {
  model::Plot choices = plot;
  const auto offer = [&](const model::Series& series) {
    if (choices.series.size() < mostChoices && !contains(choices, series)) {
      choices.series.push_back(series);
    }
  };
  if (plot.kind != plot_kind::sequence) {
    for (const model::Plot& other : model.plots) {
      if (other.kind != plot_kind::sequence) {
        std::ranges::for_each(other.series, offer);
      }
    }
  } else if (focus.level() != nullptr && !focus.path().empty()) {
    for (const model::Component& component : focus.level()->components) {
      offer({.address = focus.pathOf(component.name)});
    }
  }
  return choices;
}

} // namespace

QString literalLabel(QString text) { return text.replace(u'&', QStringLiteral("&&")).replace(u'\t', u' '); }

ChartMenu::ChartMenu(Document& document, Focus& focus, Dialogs& dialogs, Chart& chart, std::size_t index,
                     QWidget* parent)
    : QMenu(parent), document_(document), dialogs_(dialogs), index_(index) {
  setObjectName(QStringLiteral("chartMenu"));
  setAttribute(Qt::WA_DeleteOnClose);
  const model::Plot& plot = chart.plot();
  addSeries(plot, focus);
  if (plot.kind != plot_kind::sequence) {
    addKinds(plot);
  }
  addSeparator();
  addAction(tr("Set Title…"), this, [this, old = QString::fromStdString(plot.title)] {
    if (const auto text = dialogs_.askText(tr("Set Title"), tr("Title of the chart:"), old)) {
      editPlot(document_, index_, tr("Set chart title"),
               [&](model::Plot& edited) { edited.title = text->trimmed().toStdString(); });
    }
  })->setObjectName(QStringLiteral("setChartTitle"));
  addAction(gui::icon(QStringLiteral("save")), tr("Save as PNG or PDF…"), &chart, [this, &chart] {
    chart.save(dialogs_, document_.baseName() + "-chart");
  })->setObjectName(QStringLiteral("saveChart"));
  QAction* earlier = addAction(tr("Move Earlier"), this, [this] {
    document_.edit(tr("Move chart"),
                   [this](model::Model& model) { std::swap(model.plots.at(index_ - 1), model.plots.at(index_)); });
  });
  earlier->setObjectName(QStringLiteral("moveChart"));
  earlier->setEnabled(index > 0);
  addAction(gui::icon(QStringLiteral("remove")), tr("Remove Chart"), this, [this] {
    document_.edit(tr("Remove chart"), [this](model::Model& model) {
      model.plots.erase(model.plots.begin() + static_cast<std::ptrdiff_t>(index_));
    });
  })->setObjectName(QStringLiteral("removeChart"));
}

void ChartMenu::addKinds(const model::Plot& plot) {
  addSeparator();
  auto* group = new QActionGroup(this);
  for (const auto& [kind, label] :
       {std::pair(plot_kind::time, tr("Over Time")), std::pair(plot_kind::steps, tr("Over Time, Holding Messages")),
        std::pair(plot_kind::histogram, tr("Histogram")), std::pair(plot_kind::xy, tr("Against the First Series"))}) {
    QAction* action = addAction(label, this, [this, name = std::string(kind)] {
      editPlot(document_, index_, tr("Change chart"), [&](model::Plot& edited) { edited.kind = name; });
    });
    action->setObjectName(QString::fromUtf8(QByteArrayView(kind)));
    action->setCheckable(true);
    action->setChecked(plot.kind == kind);
    group->addAction(action);
  }
}

void ChartMenu::addSeries(const model::Plot& plot, const Focus& focus) {
  for (const model::Series& series : choicesFor(plot, document_.model(), focus).series) {
    QAction* action = addAction(literalLabel(seriesName(series)), this, [this, series](bool wanted) {
      editPlot(document_, index_, wanted ? tr("Add to chart") : tr("Remove from chart"), [&](model::Plot& edited) {
        removeFrom(edited, series);
        if (wanted) {
          edited.series.push_back(series);
        }
      });
    });
    action->setObjectName(QString::fromStdString(series.address));
    action->setCheckable(true);
    action->setChecked(contains(plot, series));
  }
  const QString prompt = plot.kind == plot_kind::sequence
                             ? tr("The path of a component, such as /shop/door:")
                             : tr("A variable or port, and any fields, such as /station.out.wait:");
  addAction(tr("Add by Address…"), this, [this, prompt] {
    const QString typed = dialogs_.askText(tr("Add to Chart"), prompt, {}).value_or(QString()).trimmed();
    if (!typed.isEmpty()) {
      const model::Series series{.address = (typed.startsWith(u'/') ? typed : u'/' + typed).toStdString()};
      editPlot(document_, index_, tr("Add to chart"), [&](model::Plot& edited) {
        if (!contains(edited, series)) {
          edited.series.push_back(series);
        }
      });
    }
  })->setObjectName(QStringLiteral("addByAddress"));
}

} // namespace devs::gui
