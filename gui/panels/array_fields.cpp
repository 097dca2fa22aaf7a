#include "document/dialogs.h"
#include "document/document.h"
#include "document/focus.h"
#include "editing/arrays.h"
#include "editing/types.h"
#include "files/files.h"
#include "model/members.h"
#include "panels/form.h"
#include "panels/inspector.h"
#include "panels/inspector_fields.h"
#include "parameters/value_text.h"
#include "script/tokens.h"
#include "trace/member_table.h"

#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QToolButton>

namespace devs::gui {
namespace {

const model::Component& arrayAtHand(const Inspector& inspector) { return *inspector.focus().selectedComponent(); }

/// At commas, and at an x between numbers, but not within brackets.
QStringList splitSizes(QString text) {
  static const QRegularExpression times(R"(×|(?<=\d)\s*[xX]\s*(?=\d))");
  QStringList parts{{}};
  int depth = 0;
  for (const QChar letter : text.replace(times, QStringLiteral(","))) {
    depth += (QStringLiteral("([{").contains(letter) ? 1 : 0) - (QStringLiteral(")]}").contains(letter) ? 1 : 0);
    if (letter == u',' && depth == 0) {
      parts.append(QString());
    } else {
      parts.last() += letter;
    }
  }
  return parts;
}

Value readTypedCount(const QString& text, bool isPopulation) {
  static const QRegularExpression grouped(R"(\d,\d{3}(?!\d))");
  if (text.trimmed().isEmpty()) {
    return {};
  }
  if (text.contains(grouped)) {
    throw std::invalid_argument("That could be one number or two. Write 1000 for one, and 50 x 100 for two.");
  }
  std::vector<Value> sizes;
  std::vector<Value> examples;
  for (const QString& part : splitSizes(text)) {
    const QString size = part.trimmed();
    const bool isName = script::isLuaName(size.toStdString());
    const bool isExpression = isName || size.startsWith(u'=');
    sizes.push_back(isExpression ? Value((isName ? "=" : "") + size.toStdString()) : readTypedNumber(size));
    examples.push_back(isExpression ? Value(1) : sizes.back());
  }
  model::shapeOfCount(Value::list(std::move(examples)), isPopulation);
  return sizes.size() == 1 ? sizes.front() : Value::list(std::move(sizes));
}

QString formatSizes(std::span<const Value> sizes) {
  QStringList parts;
  for (const Value& size : sizes) {
    parts << (model::isExpression(size) ? QString::fromStdString(size.text()) : formatForTyping(size));
  }
  return parts.join(QStringLiteral(", "));
}

void changeCount(Inspector& inspector, model::Id id, const Value& count, bool dynamic) {
  Notices notices;
  inspector.document().edit(Inspector::tr("Set Count"), [&](model::Model& model) {
    notices = setCount(model, inspector.focus().typeName(), id, count, dynamic);
  });
  inspector.focus().selectMember({});
  QStringList lines;
  std::ranges::transform(notices, std::back_inserter(lines), &QString::fromStdString);
  if (!lines.isEmpty()) {
    inspector.showNotice(lines.join(u'\n'));
  }
}

void addPopulationBox(Inspector& inspector, Form& form) {
  auto* box = new QCheckBox(Inspector::tr("Members come and go"));
  box->setObjectName("componentDynamic");
  box->setToolTip(
      Inspector::tr("A population: scripts add and remove its members with structure.add and structure.remove"));
  QObject::connect(box, &QCheckBox::clicked, box, [&inspector](bool dynamic) {
    changeCount(inspector, arrayAtHand(inspector).id, Value(arrayAtHand(inspector).count), dynamic);
  });
  form.addWide(box);
  form.follow([&inspector, box] {
    box->setChecked(arrayAtHand(inspector).dynamic);
    box->setVisible(arrayAtHand(inspector).sizes().size() == 1 || arrayAtHand(inspector).dynamic);
  });
}

void addMemberChoice(Inspector& inspector, Form& form) {
  const auto read = [&focus = inspector.focus()] {
    return formatSizes(std::vector<Value>(focus.member().begin(), focus.member().end()));
  };
  const auto write = [&inspector](const QString& text) {
    Indices member;
    for (const QString& part : text.trimmed().isEmpty() ? QStringList() : splitSizes(text)) {
      member.push_back(part.trimmed().toUInt());
    }
    const model::Component& array = arrayAtHand(inspector);
    const ArrayShape shape = array.dynamic ? ArrayShape{{UINT32_MAX}} : inspector.document().shapeOf(array);
    if (!member.empty() && !shape.numberOf(member)) {
      throw std::invalid_argument("There is no such member. Give its indices from 1, or nothing for all.");
    }
    inspector.focus().selectMember(std::move(member));
  };
  form.addText("componentMember", Inspector::tr("Watch member"), read, write,
               Inspector::tr("The one that plots, breakpoints and the moment's state are of. Edits change them all."))
      ->setPlaceholderText(Inspector::tr("all"));
}

void takeMemberTable(Inspector& inspector, const std::function<std::string()>& bytes) {
  const model::Component& array = arrayAtHand(inspector);
  std::vector<std::string> names;
  std::ranges::transform(parameterSpecsOf(inspector.document(), array), std::back_inserter(names),
                         &ParameterSpec::name);
  const QString title = Inspector::tr("Members' Values");
  try {
    const ArrayShape shape = inspector.document().shapeOf(array);
    if (shape.sizes.empty()) {
      throw std::runtime_error("mend the array's count first");
    }
    const auto table = trace::readMemberTable(bytes(), shape, names);
    inspector.document().editType(inspector.focus().typeName(), title, [&, id = array.id](model::Type& level) {
      for (const auto& [parameter, values] : table) {
        std::erase_if(componentWithId(level, id).members, [&](const auto& old) { return old.name == parameter; });
        model::setMemberValues(componentWithId(level, id), parameter, values);
      }
    });
  } catch (const std::runtime_error& error) {
    inspector.dialogs().showError(title, Inspector::tr("The table cannot be used: %1.").arg(error.what()));
  }
}

void addMemberValues(Inspector& inspector, Form& form) {
  QLabel* summary = makeLabel({}, "muted");
  summary->setObjectName("memberValues");
  QToolButton* import = makeIconButton(
      "importMembers", "open",
      Inspector::tr("Import a CSV file with a column for each parameter, and i, j, k or a row for each member"));
  QToolButton* paste = makeIconButton("pasteMembers", "paste", Inspector::tr("Paste such a table, with its header"));
  QToolButton* clear = makeIconButton("clearMembers", "remove", Inspector::tr("Give every member the values below"));
  form.addRow(Inspector::tr("Own values"), sideBySide({summary, import, paste, clear}),
              Inspector::tr("Values that members have in place of the parameters below."));
  QObject::connect(import, &QToolButton::clicked, import, [&inspector] {
    const QString path = inspector.dialogs().openFile(Inspector::tr("Import Members' Values"),
                                                      Inspector::tr("CSV (*.csv *.tsv *.txt);;All files (*)"));
    constexpr std::size_t largestFile = std::size_t{32} << 20;
    if (!path.isEmpty()) {
      takeMemberTable(inspector, [&] { return files::readFile(path, largestFile); });
    }
  });
  QObject::connect(paste, &QToolButton::clicked, paste, [&inspector] {
    takeMemberTable(inspector, [] { return QGuiApplication::clipboard()->text().toStdString(); });
  });
  QObject::connect(clear, &QToolButton::clicked, clear, [&inspector, id = arrayAtHand(inspector).id] {
    inspector.document().editType(inspector.focus().typeName(), Inspector::tr("Clear Members' Values"),
                                  [id](model::Type& level) { componentWithId(level, id).members.clear(); });
  });
  form.follow([&inspector, summary, clear] {
    std::size_t count = 0;
    for (const model::Parameter& rows : arrayAtHand(inspector).members) {
      count += rows.value.isList() ? rows.value.items().size() : 0;
    }
    summary->setText(count == 0 ? Inspector::tr("none") : QStringLiteral("%L1").arg(count));
    clear->setEnabled(!arrayAtHand(inspector).members.empty());
  });
}

} // namespace

void addArrayFields(Inspector& inspector, Form& form) {
  const auto write = [&inspector, id = arrayAtHand(inspector).id](const QString& text) {
    const std::vector<model::Component>& level = inspector.focus().level()->components;
    if (const auto array = std::ranges::find(level, id, &model::Component::id); array != level.end()) {
      changeCount(inspector, id, readTypedCount(text, array->dynamic), array->dynamic);
    }
  };
  form.addText(
          "componentCount", Inspector::tr("Count"),
          [&inspector] { return formatSizes(arrayAtHand(inspector).sizes()); }, write,
          Inspector::tr("Makes it an array: 8, or 50, 50, or =rows, =columns. Its parameters can then use the indices "
                        "i, j and k."))
      ->setPlaceholderText(Inspector::tr("just one"));
  if (arrayAtHand(inspector).isArray()) {
    addPopulationBox(inspector, form);
    addMemberChoice(inspector, form);
    addMemberValues(inspector, form);
  }
}

} // namespace devs::gui
