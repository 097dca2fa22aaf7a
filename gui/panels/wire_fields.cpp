#include "document/document.h"
#include "document/focus.h"
#include "editing/arrays.h"
#include "panels/form.h"
#include "panels/inspector.h"
#include "panels/inspector_fields.h"
#include "panels/pattern_picture.h"
#include "parameters/parameter_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QRegularExpression>

namespace devs::gui {
namespace {

using model::Pattern;
using WireEdit = std::function<void(const model::Type&, model::Coupling&)>;

const model::Coupling& wireAtHand(const Inspector& inspector) { return *selectedArrayWire(inspector.focus()); }

/// Edits the coupling that is selected now, whenever it is called, if that is still there.
auto wireEditor(Inspector& inspector) {
  return [&inspector, id = wireAtHand(inspector).id](const QString& label, const WireEdit& change) {
    inspector.document().editType(inspector.focus().typeName(), label, [&](model::Type& level) {
      if (const auto wire = std::ranges::find(level.couplings, id, &model::Coupling::id);
          wire != level.couplings.end()) {
        change(level, *wire);
      }
    });
  };
}

const model::Component& sendersOf(const Inspector& inspector) {
  return *inspector.focus().level()->findComponent(wireAtHand(inspector).from.component);
}

void addEnd(Inspector& inspector, Form& form, const QString& name, const QString& label,
            model::End model::Coupling::* end) {
  const auto read = [&inspector, end] { return QString::fromStdString(formatEnd(wireAtHand(inspector).*end)); };
  const auto write = [edit = wireEditor(inspector), end](const QString& text) {
    edit(Inspector::tr("Move Wire"), [&](const model::Type& level, model::Coupling& wire) {
      const model::End typed = level.parseEnd(text.trimmed().toStdString());
      if (typed.port.empty() || (!typed.component.empty() && level.findComponent(typed.component) == nullptr)) {
        throw std::invalid_argument("Give a component of this level and a port, as in lane[3].in.");
      }
      wire.*end = typed;
      fitPattern(level, wire);
    });
  };
  form.addText(name, label, read, write);
}

void addWireFlag(Inspector& inspector, Form& form, const QString& name, const QString& label,
                 bool model::Coupling::* flag) {
  auto* box = new QCheckBox(label);
  box->setObjectName(name);
  QObject::connect(box, &QCheckBox::clicked, box, [edit = wireEditor(inspector), flag](bool on) {
    edit(Inspector::tr("Set Pattern"), [&](const model::Type& /*level*/, model::Coupling& wire) { wire.*flag = on; });
  });
  form.addWide(box);
  form.follow([&inspector, box, flag] { box->setChecked(wireAtHand(inspector).*flag); });
}

void addRows(Inspector& inspector, Form& form, const ParameterSpec& spec, Value model::Coupling::* rows) {
  const auto current = [&inspector, rows] {
    const Value& value = wireAtHand(inspector).*rows;
    return value.isNone() ? Value::list({}) : value;
  };
  ParameterEditor* editor = makeParameterEditor(inspector, spec, current());
  QObject::connect(editor, &ParameterEditor::edited, editor, [edit = wireEditor(inspector), rows](const Value& value) {
    edit(Inspector::tr("Set Pattern"),
         [&](const model::Type& /*level*/, model::Coupling& wire) { wire.*rows = value; });
  });
  form.addRow(QString::fromStdString(spec.name), editor, {}, nullptr, true);
  form.follow([editor, current] { editor->setValue(current()); });
}

void addGraphChoice(Inspector& inspector, Form& form) {
  const auto choose = [&inspector, edit = wireEditor(inspector)](int choice) {
    constexpr std::array calls{"=graph.random(%1, math.min(1, 6 / %1), 1)", "=graph.small_world(%1, 4, 0.1, 1)",
                               "=graph.scale_free(%1, 2, 1)"};
    const Value& count = sendersOf(inspector).count;
    QString nodes = QString::number(inspector.document().shapeOf(sendersOf(inspector)).count());
    if (model::isExpression(count)) {
      nodes = QString::fromStdString(count.text()).mid(1).trimmed();
      nodes = nodes.contains(QRegularExpression(QStringLiteral("\\W"))) ? u'(' + nodes + u')' : nodes;
    }
    edit(Inspector::tr("Set Graph"), [&](const model::Type& /*level*/, model::Coupling& wire) {
      wire.edges = QString(calls.at(static_cast<std::size_t>(choice))).arg(nodes).toStdString();
      wire.bothWays = true;
    });
  };
  form.addChoice(
          "wireGraph", Inspector::tr("Make a graph"),
          {Inspector::tr("random"), Inspector::tr("small world"), Inspector::tr("scale-free")}, [] { return -1; },
          choose, Inspector::tr("Writes an expression, whose last number is the seed."))
      ->setPlaceholderText(Inspector::tr("choose…"));
}

void addPatternFields(Inspector& inspector, Form& form) {
  // In the order of model::Pattern.
  const QStringList names{Inspector::tr("same member"), Inspector::tr("next member"), Inspector::tr("von Neumann"),
                          Inspector::tr("Moore"),       Inspector::tr("offsets"),     Inspector::tr("all members"),
                          Inspector::tr("edges")};
  const Pattern pattern = wireAtHand(inspector).pattern.value_or(Pattern::Same);
  const std::size_t dimensions = std::min(sendersOf(inspector).sizes().size(), model::indexNames.size());
  const auto choose = [&inspector, edit = wireEditor(inspector), dimensions](int choice) {
    const Value edges = wireAtHand(inspector).edges;
    edit(Inspector::tr("Set Pattern"), [&](const model::Type& /*level*/, model::Coupling& wire) {
      setPattern(wire, choice == 0 ? std::nullopt : std::optional(static_cast<Pattern>(choice)), dimensions);
    });
    if (!edges.isNone() && edges != Value::list({}) && static_cast<Pattern>(choice) != Pattern::Edges) {
      inspector.showNotice(Inspector::tr("The wire's edges were removed. Undo brings them back."));
    }
  };
  form.addChoice(
      "wirePattern", Inspector::tr("Pattern"), names, [pattern] { return static_cast<int>(pattern); }, choose,
      Inspector::tr("Which members each sender reaches."));
  auto* picture = new PatternPicture;
  form.addWide(picture);
  form.follow([&inspector, picture] {
    picture->setCoupling(wireAtHand(inspector), inspector.document().shapeOf(sendersOf(inspector)));
  });
  if (pattern == Pattern::Edges) {
    addWireFlag(inspector, form, "wireBothWays", Inspector::tr("Both ways"), &model::Coupling::bothWays);
    addGraphChoice(inspector, form);
    addRows(inspector, form,
            {.name = "edges", .kind = ParameterKind::Table, .defaultValue = Value::list({}), .choices = {"from", "to"}},
            &model::Coupling::edges);
  } else if (pattern != Pattern::Same && pattern != Pattern::All) {
    addWireFlag(inspector, form, "wireWrap", Inspector::tr("Wrap around at the edges"), &model::Coupling::wrap);
  }
  if (pattern == Pattern::Offsets) {
    const std::vector<std::string> columns(model::indexNames.begin(), model::indexNames.begin() + dimensions);
    addRows(inspector, form,
            {.name = "offsets", .kind = ParameterKind::Table, .defaultValue = Value::list({}), .choices = columns},
            &model::Coupling::offsets);
  }
}

} // namespace

const model::Coupling* selectedArrayWire(const Focus& focus) {
  const model::Type* level = focus.level();
  if (level == nullptr || focus.selection().size() != 1) {
    return nullptr;
  }
  const auto wire = std::ranges::find(level->couplings, focus.selection().front(), &model::Coupling::id);
  const auto isAtArray = [&](const model::End& end) { return level->isWholeArray({end.component, end.port}); };
  return wire != level->couplings.end() && (isAtArray(wire->from) || isAtArray(wire->to)) ? &*wire : nullptr;
}

void addWireFields(Inspector& inspector, Form& form) {
  form.addHeading(Inspector::tr("Coupling"));
  addEnd(inspector, form, "wireFrom", Inspector::tr("From"), &model::Coupling::from);
  addEnd(inspector, form, "wireTo", Inspector::tr("To"), &model::Coupling::to);
  const model::Type& level = *inspector.focus().level();
  if (level.isWholeArray(wireAtHand(inspector).from) && level.isWholeArray(wireAtHand(inspector).to)) {
    addPatternFields(inspector, form);
  } else {
    form.addNote(Inspector::tr("An array's name couples every member, and lane[3] just one. A # in the other end's "
                               "port stands for each member's number, as in router.out#."));
  }
}

} // namespace devs::gui
