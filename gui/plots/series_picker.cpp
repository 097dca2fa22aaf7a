#include "plots/series_picker.h"

#include "document/document.h"
#include "document/focus.h"
#include "library/library.h"
#include "model/address.h"
#include "plots/chart_menu.h"
#include "plots/figures.h"
#include "plots/plot_edits.h"
#include "session/history.h"
#include "session/plotted.h"
#include "simulation/run_controller.h"
#include "theme/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>

namespace devs::gui {
namespace {

QString sourceTitle(Quantities::Source source) {
  if (source == Quantities::Source::State) {
    return SeriesPicker::tr("State");
  }
  return source == Quantities::Source::Output ? SeriesPicker::tr("Outputs") : SeriesPicker::tr("Inputs");
}

QLabel* mutedLabel(const QString& text) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("tone", "muted");
  return label;
}

void declarePorts(Quantities& quantities, const Ports& ports) {
  constexpr std::size_t mostPorts = 100;
  for (std::size_t port = 0; port < std::min(ports.outputs.size(), mostPorts); ++port) {
    quantities.declare(Quantities::Source::Output, ports.outputs[port]);
  }
  for (std::size_t port = 0; port < std::min(ports.inputs.size(), mostPorts); ++port) {
    quantities.declare(Quantities::Source::Input, ports.inputs[port]);
  }
}

} // namespace

SeriesPicker::SeriesPicker(Document& document, Focus& focus, RunController& run, QWidget* parent)
    : QWidget(parent), document_(document), focus_(focus), run_(run), column_(new QVBoxLayout(this)) {
  setObjectName(QStringLiteral("seriesPicker"));
  column_->setContentsMargins({});
  way_ = new QComboBox;
  way_->setObjectName(QStringLiteral("plotMembersAs"));
  way_->setAccessibleName(tr("How the members are shown"));
  for (const auto& [label, word] :
       {std::pair(tr("A line for each member"), ""), std::pair(tr("Their sum"), "sum"),
        std::pair(tr("Their mean"), "mean"), std::pair(tr("The least"), "min"), std::pair(tr("The greatest"), "max"),
        std::pair(tr("As a grid"), "grid"), std::pair(tr("As a network"), "network")}) {
    way_->addItem(label, word);
  }
  column_->addWidget(way_);
  way_->hide();
  connect(way_, &QComboBox::activated, this, &SeriesPicker::rebuild);
  discovery_.setSingleShot(true);
  connect(&discovery_, &QTimer::timeout, this, &SeriesPicker::discover);
  connect(&focus, &Focus::selectionChanged, this, &SeriesPicker::followFocus);
  connect(&focus, &Focus::levelChanged, this, &SeriesPicker::followFocus);
  connect(&document, &Document::wasReset, this, [this] {
    trial_.reset();
    discovered_ = {};
    followFocus();
  });
  connect(&document, &Document::outlinesRefined, this, &SeriesPicker::followFocus);
  connect(&document, &Document::changed, this, [this](const Change& change) {
    if (change.outdatesRun) {
      trial_.reset();
      followFocus();
    }
    if (change.plots) {
      Quantities known = quantities_;
      learnFromPlots(known);
      present(std::move(known));
    }
  });
  connect(&run, &RunController::frameReady, this, [this](const Frame& frame) {
    Quantities known = quantities_;
    learnFromFrame(frame, known);
    if (known != quantities_) {
      present(std::move(known));
    }
  });
  followFocus();
}

SeriesPicker::~SeriesPicker() = default;

void SeriesPicker::followFocus() {
  std::string path;
  bool isOfAll = false;
  if (const model::Component* component = focus_.selectedComponent()) {
    path = focus_.selectedPath();
    isOfAll = component->isArray() && focus_.member().empty();
  } else if (const model::Type* level = focus_.level(); level != nullptr && focus_.selection().empty()) {
    path = level->inputs.empty() && level->outputs.empty() ? std::string() : focus_.path();
  }
  const bool wasOfAll = !way_->isHidden();
  const bool same = std::exchange(path_, path) == path && wasOfAll == isOfAll;
  way_->setVisible(isOfAll);
  if (isOfAll && !same) {
    const model::Component& array = *focus_.selectedComponent();
    const bool isSmall = !array.dynamic && document_.shapeOf(array).count() <= mostPlottedMembers;
    const char* usual = isSmall ? "" : "sum";
    way_->setCurrentIndex(way_->findData(array.sizes().size() > 1 ? "grid" : usual));
  }
  task_.reset();
  discovery_.start(same ? 500 : 60);
  if (!same) {
    remark_.clear();
    discovered_ = {};
    quantities_ = knownQuantities();
    rebuild();
  } else {
    present(knownQuantities());
  }
  setHidden(path_.empty());
}

Quantities SeriesPicker::knownQuantities() const {
  if (path_.empty()) {
    return {};
  }
  Quantities known = discovered_;
  if (const model::Component* component = focus_.selectedComponent()) {
    const Outline outline = document_.outline(*focus_.level(), *component);
    declarePorts(known, outline.ports);
    for (const std::string& name : outline.native ? outline.native->info().variables : std::vector<std::string>()) {
      known.declare(Quantities::Source::State, name);
    }
  } else {
    declarePorts(known, {.inputs = focus_.level()->inputs, .outputs = focus_.level()->outputs});
  }
  learnFromFrame(run_.frame(), known);
  learnFromPlots(known);
  return known;
}

void SeriesPicker::discover() {
  if (path_.empty()) {
    return;
  }
  // The user's run may be of an earlier version of the model, so the trial has a history of its own.
  if (!trial_) {
    trial_ = std::make_shared<History>(
        RunSource{.model = document_.snapshot(),
                  .library = std::make_shared<const Library>(document_.library()->forLookingOnly()),
                  .limits = document_.scriptLimits()},
        RunVariant());
  }
  task_ = std::make_unique<ReplayTask>(trial_, Moment(), [this, path = path_](Replay& replay) -> std::function<void()> {
    Quantities found;
    const std::vector<ComponentId> named = trace::Selection::of(replay.network(), model::Address::of(path)).components;
    if (!named.empty()) {
      found = discoverQuantities(replay.start(), std::span(named).first(1)).at(named.front());
    }
    return [this, found = std::move(found)] {
      discovered_ = found;
      if (!std::exchange(remark_, {}).isEmpty()) {
        rebuild();
      }
      present(knownQuantities());
    };
  });
  connect(task_.get(), &ReplayTask::failed, this, [this](const QString& reason) {
    const model::Component* component = focus_.selectedComponent();
    if (component != nullptr && document_.outline(*focus_.level(), *component).kind == Outline::Kind::Scripted) {
      remark_ =
          tr("A script's variables are listed once the model can start: %1").arg(reason.section('\n', 0, 0).left(200));
      rebuild();
    }
  });
}

void SeriesPicker::learnFromFrame(const Frame& frame, Quantities& quantities) const {
  const model::Component* component = focus_.selectedComponent();
  if (component == nullptr || frame.level != focus_.path() || run_.outdated()) {
    return;
  }
  if (const auto atomic = std::ranges::find(frame.atomics, component->name, &AtomicView::component);
      atomic != frame.atomics.end()) {
    for (const Field& variable : atomic->state) {
      quantities.learn(Quantities::Source::State, variable.name, variable.value);
    }
  }
  for (const RoundView& round : frame.rounds) {
    for (const RoundView::Message& message : round.messages) {
      if (message.from.component == component->name) {
        quantities.learn(Quantities::Source::Output, message.from.port, message.value);
      }
    }
  }
}

/// Whatever is plotted has a box, so that it can be unticked.
void SeriesPicker::learnFromPlots(Quantities& quantities) const {
  for (const model::Plot& plot : document_.model().plots) {
    for (const model::Series& series : plot.series) {
      const std::optional<model::Address> address = model::Address::parse(series.address);
      if (address && address->path() == path_ && !address->name.empty()) {
        quantities.include(address->formatQuantity(), series.source);
      }
    }
  }
}

void SeriesPicker::present(Quantities quantities) {
  if (std::exchange(quantities_, std::move(quantities)) != quantities_) {
    rebuild();
  }
  showTicks();
}

std::string SeriesPicker::way() const { return way_->isHidden() ? "" : way_->currentData().toString().toStdString(); }

std::string SeriesPicker::view() const { return way() == plot_kind::grid || way() == plot_kind::network ? way() : ""; }

void SeriesPicker::rebuild() {
  boxes_.clear();
  if (const QLayoutItem* old = column_->takeAt(1)) {
    // A box that was just clicked may still be in its handler.
    old->widget()->hide();
    old->widget()->deleteLater();
    for (QObject* box : old->widget()->children()) {
      box->setObjectName({});
    }
    delete old;
  }
  auto* body = new QWidget;
  auto* grid = new QGridLayout(body);
  grid->setContentsMargins({});
  grid->setVerticalSpacing(3);
  grid->setColumnStretch(0, 1);
  grid->setColumnStretch(1, 1);
  for (const auto& [source, names] : quantities_.names()) {
    grid->addWidget(mutedLabel(sourceTitle(source)), grid->rowCount(), 0, 1, 2);
    bool roomAtRight = false;
    for (const std::string& name : names) {
      QCheckBox* box = makeBox(source, name);
      const bool wide = fontMetrics().horizontalAdvance(box->text()) > 95;
      const bool atRight = roomAtRight && !wide;
      grid->addWidget(box, grid->rowCount() - (atRight ? 1 : 0), atRight ? 1 : 0, 1, wide ? 2 : 1);
      roomAtRight = !atRight && !wide;
    }
  }
  if (!remark_.isEmpty()) {
    QLabel* remark = mutedLabel(remark_);
    remark->setWordWrap(true);
    remark->setMinimumWidth(1);
    grid->addWidget(remark, grid->rowCount(), 0, 1, 2);
  }
  column_->addWidget(body);
  showTicks();
}

QCheckBox* SeriesPicker::makeBox(Quantities::Source source, const std::string& name) {
  const std::string address = model::Address::of(path_).format() + '.' + name;
  const std::string aggregate = view().empty() ? way() : "";
  const model::Series series{.address = aggregate.empty() ? address : aggregate + '(' + address + ')',
                             .source = quantities_.qualifier(source, name)};
  auto* box = new QCheckBox(literalLabel(fontMetrics().elidedText(QString::fromStdString(name), Qt::ElideMiddle, 210)));
  box->setObjectName(QString::fromStdString(series.address));
  box->setEnabled(view().empty() || source == Quantities::Source::State);
  box->setToolTip(plainToolTip(box->objectName()));
  // The file may spell out a source that the name does not need.
  const model::Series qualified{.address = series.address, .source = std::string(Quantities::nameOf(source))};
  connect(box, &QCheckBox::clicked, this, [this, series, qualified](bool wanted) {
    document_.edit((wanted ? tr("Plot %1") : tr("Stop plotting %1")).arg(seriesName(series)), [&](model::Model& model) {
      if (wanted) {
        tickSeries(model.plots, series, view());
      } else {
        untickSeries(model.plots, series, view());
        untickSeries(model.plots, qualified, view());
      }
    });
    if (wanted) {
      Q_EMIT ticked();
    }
  });
  boxes_.emplace_back(box, series);
  boxes_.emplace_back(box, qualified);
  return box;
}

void SeriesPicker::showTicks() {
  std::map<QCheckBox*, bool> ticks;
  for (const auto& entry : boxes_) {
    ticks[entry.first] |= std::ranges::any_of(document_.model().plots, [&](const model::Plot& plot) {
      return isOfView(plot, view()) && contains(plot, entry.second);
    });
  }
  for (const auto& [box, plotted] : ticks) {
    box->setChecked(plotted);
  }
}

} // namespace devs::gui
