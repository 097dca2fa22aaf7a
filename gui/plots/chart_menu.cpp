#include "plots/chart_menu.h"

#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "files/files.h"
#include "model/address.h"
#include "plots/chart.h"
#include "plots/chart_settings.h"
#include "plots/figures.h"
#include "plots/member_chart.h"
#include "plots/plot_edits.h"
#include "session/plotted.h"
#include "trace/measured_data.h"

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
      if (other.kind != plot_kind::sequence && showsMembers(other) == showsMembers(plot)) {
        std::ranges::for_each(other.series, offer);
      }
    }
  } else if (focus.level() != nullptr && !focus.path().empty()) {
    for (const model::Component& component : focus.level()->components) {
      offer({.address = model::Address::of(focus.pathOf(component.name)).format()});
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
  addAction(tr("Chart Settings…"), this, [&document, index, parent] {
    const auto apply = [&document, index](const model::Plot& changed) {
      editPlot(document, index, tr("Change chart"), [&](model::Plot& edited) { edited = changed; });
    };
    (new ChartSettings(document.model().plots.at(index), apply, parent))->open();
  })->setObjectName(QStringLiteral("chartSettingsAction"));
  if (auto* members = qobject_cast<MemberChart*>(&chart)) {
    addAction(tr("Export Frames…"), members, &MemberChart::askForFrames)->setObjectName(QStringLiteral("exportFrames"));
  } else if (plot.kind != plot_kind::sequence && plot.kind != plot_kind::histogram) {
    addMeasuredData(plot);
  }
  addAction(gui::icon(QStringLiteral("save")), tr("Export Figure…"), this, &ChartMenu::exportRequested)
      ->setObjectName(QStringLiteral("saveChart"));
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

void ChartMenu::addMeasuredData(const model::Plot& plot) {
  addAction(tr("Add Measured Data…"), this, [&document = document_, &dialogs = dialogs_, index = index_] {
    const QString title = tr("Add Measured Data");
    const QString path = dialogs.openFile(title, tr("CSV (*.csv *.tsv *.txt);;All files (*)"));
    if (path.isEmpty()) {
      return;
    }
    try {
      constexpr std::size_t largestFile = std::size_t{32} << 20;
      const std::vector<model::Measured> read = trace::readMeasured(files::readFile(path, largestFile));
      editPlot(document, index, title,
               [&](model::Plot& edited) { std::ranges::copy(read, std::back_inserter(edited.measured)); });
    } catch (const std::runtime_error& error) {
      dialogs.showError(title, tr("“%1” cannot be read.\n\n%2").arg(path, error.what()));
    }
  })->setObjectName(QStringLiteral("addMeasured"));
  QMenu* removals = plot.measured.empty() ? nullptr : addMenu(tr("Remove Measured Data"));
  for (std::ptrdiff_t which = 0; which < std::ssize(plot.measured); ++which) {
    removals->addAction(literalLabel(QString::fromStdString(plot.measured[which].name)), this, [this, which] {
      editPlot(document_, index_, tr("Remove measured data"),
               [&](model::Plot& edited) { edited.measured.erase(edited.measured.begin() + which); });
    });
  }
}

void ChartMenu::addKinds(const model::Plot& plot) {
  addSeparator();
  auto* group = new QActionGroup(this);
  using Kinds = std::vector<std::pair<std::string_view, QString>>;
  const Kinds ofMembers{{plot_kind::grid, tr("Grid")}, {plot_kind::network, tr("Network")}};
  const Kinds ofSeries{{plot_kind::time, tr("Over Time")},
                       {plot_kind::steps, tr("Over Time, Holding Messages")},
                       {plot_kind::histogram, tr("Histogram")},
                       {plot_kind::xy, tr("Against the First Series")}};
  for (const auto& [kind, label] : showsMembers(plot) ? ofMembers : ofSeries) {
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
      const bool isWhole = model::Address::parse(typed.toStdString()).value_or(model::Address()).hasPath;
      const model::Series series{.address = (isWhole ? typed : u'/' + typed).toStdString()};
      editPlot(document_, index_, tr("Add to chart"), [&](model::Plot& edited) {
        if (!contains(edited, series)) {
          edited.series.push_back(series);
        }
      });
    }
  })->setObjectName(QStringLiteral("addByAddress"));
}

} // namespace devs::gui
