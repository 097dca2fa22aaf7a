#include "plots/member_chart.h"

#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/types.h"
#include "model/members.h"
#include "parameters/value_text.h"
#include "plots/frame_export.h"
#include "session/level_watch.h"
#include "session/plotted.h"
#include "simulation/run_controller.h"
#include "theme/shortening.h"

#include <QMouseEvent>
#include <QProgressDialog>
#include <QToolTip>

namespace devs::gui {

MemberChart::MemberChart(const model::Plot& plot, Document& document, Focus& focus, RunController& run, TimeAxis& axis,
                         Dialogs& dialogs)
    : Chart(plot, run, axis), document_(document), focus_(focus), dialogs_(dialogs), colours_(plot.y) {
  setObjectName(QStringLiteral("memberChart"));
  connect(&focus, &Focus::selectionChanged, this, &MemberChart::redrawSoon);
  connect(&document, &Document::checked, this, [this] {
    if (isVisible()) {
      refresh();
    }
  });
}

void MemberChart::refresh() {
  const Frame& frame = run().frame();
  const std::optional<MemberKey> key = memberKeyOf(plot());
  if (frame.network && !run().outdated()) {
    started_.reset();
    starting_.reset();
    if (const auto view = std::ranges::find(frame.members, key, [](const MemberViewPtr& one) { return one->key; });
        view != frame.members.end()) {
      take(*view, frame.network, frame.shownTime());
    }
  } else if (key && run().state() != RunState::Running) {
    showStart();
  }
  redraw();
}

void MemberChart::showStart() {
  if (std::exchange(started_, document_.snapshot()) == started_) {
    return;
  }
  const auto describe = [key = memberKeyOf(plot()).value()](Replay& replay) {
    const Simulator& simulator = replay.start();
    return std::pair(MemberWatch(simulator.network(), key).describe(simulator, 0), replay.sharedNetwork());
  };
  starting_ = run().replayAfresh(describe, [this](const std::pair<MemberViewPtr, NetworkPtr>& start) {
    take(start.first, start.second, 0);
    redraw();
  });
  connect(starting_.get(), &ReplayTask::failed, this, [this] {
    view_ =
        std::make_shared<MemberView>(MemberView{.rejection = tr("The model cannot start: see Problems").toStdString()});
    redraw();
  });
}

void MemberChart::take(MemberViewPtr view, NetworkPtr network, Ticks time) {
  if (network != network_) {
    colours_.forgetRange();
  }
  const bool hasSameEdges =
      view_ && view_->edges && view->edges && (view_->edges == view->edges || *view_->edges == *view->edges);
  const bool hasSameSize = view_ && view_->values.size() == view->values.size();
  if (view != view_) {
    colours_.learn(view->values);
  }
  view_ = std::move(view);
  network_ = std::move(network);
  time_ = time;
  if (!hasSameSize) {
    stroke_.clear();
    layout_ = view_->edges ? plainLayout(view_->values.size()) : nullptr;
  }
  if (!hasSameEdges || !hasSameSize) {
    arranging_.reset();
    isLaidOut_ = false;
  }
  // A network that keeps changing would never hold still.
  if (view_->edges && !isLaidOut_ && (!network_->canChange() || run().state() != RunState::Running)) {
    arrangeNetwork();
  }
}

void MemberChart::arrangeNetwork() {
  isLaidOut_ = true;
  layout_ = layout_ ? layout_ : plainLayout(view_->values.size());
  arranging_ = run().replay([view = view_](Replay& /*replay*/) { return layOutNetwork(*view); },
                            [this](NetworkLayout layout) {
                              layout_ = std::move(layout);
                              redraw();
                            });
}

Figure MemberChart::compose(const Request& request) const {
  std::vector<std::size_t> marked = stroke_;
  const std::optional<ComponentId> chosen =
      network_ && !request.forPrint ? network_->find(focus_.selectedPath()) : std::nullopt;
  if (chosen && view_->atomics) {
    if (const auto found = std::ranges::find(*view_->atomics, *chosen); found != view_->atomics->end()) {
      marked.push_back(static_cast<std::size_t>(found - view_->atomics->begin()));
    }
  }
  const QString time = network_ ? QString::fromStdString(network_->resolution().format(time_)) : QString();
  return memberFigure(plot(), view_, colours_, layout_, time, std::move(marked));
}

QPoint MemberChart::pointOf(std::size_t member) const {
  return figure().picture->centreOf(member, area(), figureFont()).toPoint();
}

std::optional<std::size_t> MemberChart::memberAt(QPointF point) const {
  const bool isCurrent = figure().picture && &figure().picture->view() == view_.get();
  return isCurrent ? figure().picture->memberAt(point, area(), figureFont()) : std::nullopt;
}

bool MemberChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) {
    return Chart::event(event);
  }
  const auto& help = *static_cast<QHelpEvent*>(event);
  if (const std::optional<std::size_t> member = memberAt(help.pos())) {
    describeMember(*member, help.globalPos());
  } else {
    QToolTip::hideText();
  }
  return true;
}

void MemberChart::describeMember(std::size_t member, QPoint at) {
  const ComponentId atomic = (*view_->atomics)[member];
  const QString path = QString::fromStdString(network_->path(atomic));
  QToolTip::showText(at, plainToolTip(path + u'\n' + QString::fromStdString(toText(view_->values[member])).left(200)),
                     this);
  const auto read = [atomic, time = time_, moment = started_ ? Moment() : run().frame().cursor](Replay& replay) {
    return stateOf(replay.start(moment), atomic, time);
  };
  const auto show = [this, path, at](const std::vector<Field>& state) {
    QString text = path;
    for (const Field& field : state) {
      text += u'\n' + shortenTo(QString::fromStdString(field.name + " = " + toText(field.value)), 60);
    }
    if (QToolTip::isVisible() && QToolTip::text().contains(path.toHtmlEscaped())) {
      QToolTip::showText(at, plainToolTip(text), this);
    }
  };
  describing_ = started_ ? run().replayAfresh(read, show) : run().replay(read, show);
}

void MemberChart::mousePressEvent(QMouseEvent* event) {
  const std::optional<std::size_t> member =
      event->button() == Qt::LeftButton ? memberAt(event->position()) : std::nullopt;
  if (member && brush_) {
    stroke_ = {*member};
    strokeEnd_ = event->position();
    redrawSoon();
  } else if (member) {
    focus_.revealPath(network_->path((*view_->atomics)[*member]));
  }
}

void MemberChart::mouseMoveEvent(QMouseEvent* event) {
  if (stroke_.empty()) {
    return;
  }
  const QLineF way(std::exchange(strokeEnd_, event->position()), event->position());
  for (int step = 1; step <= way.length(); ++step) {
    if (const auto member = memberAt(way.pointAt(step / way.length())); member && *member != stroke_.back()) {
      stroke_.push_back(*member);
    }
  }
  redrawSoon();
}

void MemberChart::mouseReleaseEvent(QMouseEvent* /*event*/) {
  if (!stroke_.empty()) {
    finishStroke();
  }
}

std::pair<const model::Type*, const model::Component*> MemberChart::paintedArray() const {
  const model::Model& model = document_.model();
  std::pair<const model::Type*, const model::Component*> found;
  const model::Address address =
      model::Address::parse(memberKeyOf(plot()).value_or(MemberKey()).address).value_or(model::Address());
  for (const IndexedName& step : address.steps) {
    const model::Type* owner = model.findType(found.second != nullptr ? found.second->type : model.root);
    found = {owner, owner != nullptr ? owner->findStep(step) : nullptr};
    if (found.second == nullptr || found.second->isArray()) {
      break;
    }
  }
  return found.second != nullptr && found.second->isArray() ? found : decltype(found)();
}

bool MemberChart::setPainting(bool paints) {
  brush_.reset();
  unsetCursor();
  const model::Component* array = paintedArray().second;
  if (!paints || array == nullptr) {
    return false;
  }
  std::vector<Field> offered;
  if (const model::Type* type = document_.model().findType(array->type)) {
    std::ranges::transform(type->parameters, std::back_inserter(offered),
                           [](const auto& one) { return Field{one.name, one.value}; });
  } else if (const AtomicTypePtr native = document_.library()->find(array->type)) {
    std::ranges::transform(native->info().parameters, std::back_inserter(offered),
                           [](const auto& one) { return Field{one.name, one.defaultValue}; });
  }
  const QString title = tr("Paint Initial Values");
  if (offered.empty()) {
    dialogs_.showError(title, tr("Painting sets a parameter, and this type has none."));
    return false;
  }
  const auto namesake =
      std::ranges::find(offered, model::Address::require(plot().series.back().address).name, &Field::name);
  const Field& usual = namesake != offered.end() ? *namesake : offered.front();
  const Value example = usual.value.kind() == Value::Kind::Boolean ? Value(!usual.value.boolean()) : usual.value;
  QString typed = QString::fromStdString(usual.name) + " = " + formatForTyping(example == 0 ? Value(1) : example);
  for (QString prompt = tr("A parameter, and the value to paint. Painting it again takes it away."); !brush_;) {
    const std::optional<QString> answer = dialogs_.askText(title, prompt, typed);
    if (!answer) {
      return false;
    }
    typed = *answer;
    try {
      const std::string name = typed.section(u'=', 0, 0).trimmed().toStdString();
      if (std::ranges::count(offered, name, &Field::name) == 0 || !typed.contains(u'=')) {
        std::string names;
        for (const Field& parameter : offered) {
          names += (names.empty() ? "" : ", ") + parameter.name;
        }
        throw std::invalid_argument("Give a parameter, = and a value. The parameters are " + names + '.');
      }
      brush_ = {name, readTypedValue(typed.section(u'=', 1).trimmed())};
    } catch (const std::invalid_argument& error) {
      prompt = error.what();
    }
  }
  setCursor(Qt::CrossCursor);
  return true;
}

void MemberChart::finishStroke() {
  const std::vector<std::size_t> stroke = std::exchange(stroke_, {});
  const auto [owner, array] = paintedArray();
  if (array == nullptr || !brush_) {
    return;
  }
  std::vector<Indices> members;
  for (const std::size_t member : stroke) {
    const std::vector<IndexedName> steps = model::Address::of(network_->path((*view_->atomics)[member])).steps;
    members.push_back(std::ranges::find(steps, array->name, &IndexedName::name)->indices);
  }
  document_.editType(std::string(owner->name), tr("Paint"), [&, id = array->id](model::Type& level) {
    model::Component& painted = componentWithId(level, id);
    // A stroke that starts on a member which has the value already is one that takes it away.
    const model::Component before = painted;
    model::setMemberValues(painted, brush_->name, {{members.front(), brush_->value}});
    const Value value = painted == before ? Value() : brush_->value;
    std::map<Indices, Value> values;
    for (const Indices& member : members) {
      values.emplace(member, value);
    }
    model::setMemberValues(painted, brush_->name, values);
  });
  redrawSoon();
}

void MemberChart::askForFrames() {
  const QString title = tr("Export Frames");
  const Frame& frame = run().frame();
  if (!frame.network || run().outdated()) {
    dialogs_.showError(title, tr("Run the model (F5) first."));
    return;
  }
  const std::optional<QString> typed =
      dialogs_.askText(title, tr("The time from one frame to the next:"), QStringLiteral("1"));
  Ticks interval = 0;
  try {
    interval =
        typed && frame.network ? readTypedTime(*typed, frame.network->resolution(), frame.network->calendar()) : 0;
  } catch (const std::invalid_argument& error) {
    dialogs_.showError(title, error.what());
    return;
  }
  const QString path = typed ? dialogs_.saveFile(title, document_.baseName() + "-frame.png", "PNG (*.png)") : QString();
  if (path.isEmpty()) {
    return;
  }
  auto* progress = new QProgressDialog(tr("Writing frames…"), tr("Cancel"), 0, 0, this);
  progress->setObjectName(QStringLiteral("framesProgress"));
  const auto write = [shown = plot(), interval, end = frame.knownUntil(), stem = path.left(path.lastIndexOf(u'.'))](
                         Replay& replay) { return exportFrames(replay, shown, interval, end, stem); };
  exporting_ = run().replay(write, [progress](std::size_t /*count*/) { progress->deleteLater(); });
  connect(progress, &QProgressDialog::canceled, this, [this, progress] {
    exporting_.reset();
    progress->deleteLater();
  });
  connect(exporting_.get(), &ReplayTask::failed, this, [this, progress, title](const QString& message) {
    progress->deleteLater();
    dialogs_.showError(title, message);
  });
  progress->open();
}

} // namespace devs::gui
