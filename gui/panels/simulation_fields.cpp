#include "document/document.h"
#include "panels/form.h"
#include "panels/inspector.h"
#include "panels/inspector_fields.h"
#include "parameters/value_text.h"

#include <QLabel>
#include <QLineEdit>

namespace devs::gui {
namespace {

std::optional<std::int64_t> readCount(const QString& typed, std::int64_t least) {
  if (typed.isEmpty()) {
    return std::nullopt;
  }
  const std::int64_t count = readTypedNumber(typed).integer();
  if (count < least) {
    throw std::invalid_argument("Type a whole number from " + std::to_string(least) + " up.");
  }
  return count;
}

template <class Number> struct Setting {
  const char* name;
  QString label;
  std::optional<Number> model::Simulation::* member;
  std::function<std::optional<Number>(const QString&)> read;
  QString whenEmpty;
  QString help;
};

template <class Number> void addSetting(Document& document, Form& form, const Setting<Number>& setting) {
  const auto read = [&document, member = setting.member] {
    const std::optional<Number>& value = document.model().simulation.*member;
    return value ? formatForTyping(*value) : QString();
  };
  const auto write = [&document, setting](const QString& text) {
    const std::optional<Number> value = setting.read(text);
    document.edit(Inspector::tr("Set %1").arg(setting.label),
                  [&](model::Model& model) { model.simulation.*setting.member = value; });
  };
  form.addText(setting.name, setting.label, read, write, setting.help)->setPlaceholderText(setting.whenEmpty);
}

void addResolution(Document& document, Form& form) {
  constexpr int defaultDecimals = 9;
  QStringList ticks{"1"};
  for (int decimals = 1; decimals <= 15; ++decimals) {
    ticks.append(QString("1e-%1").arg(decimals));
  }
  const auto read = [&document, ticks] {
    const std::optional<double> tick = document.model().simulation.resolution;
    if (!tick) {
      return defaultDecimals;
    }
    const auto found = std::ranges::find(ticks, *tick, [](const QString& text) { return text.toDouble(); });
    return found == ticks.end() ? -1 : static_cast<int>(found - ticks.begin());
  };
  const auto write = [&document, ticks, read](int choice) {
    if (choice != read()) {
      document.edit(Inspector::tr("Set Resolution"),
                    [&](model::Model& model) { model.simulation.resolution = ticks[choice].toDouble(); });
    }
  };
  form.addChoice("resolution", Inspector::tr("Resolution"), ticks, read, write,
                 Inspector::tr("The length of a tick. Every duration is rounded to whole ticks."));
}

void addCalendar(Document& document, Form& form) {
  QStringList units{Inspector::tr("none")};
  for (const std::string_view unit : Calendar::units()) {
    units << QString::fromStdString(std::string(unit));
  }
  const auto readUnit = [&document, units] {
    const std::string& unit = document.model().simulation.unit;
    return unit.empty() ? 0 : static_cast<int>(units.indexOf(QString::fromStdString(unit)));
  };
  const auto writeUnit = [&document, units](int choice) {
    document.edit(Inspector::tr("Set Time Unit"), [&](model::Model& model) {
      model.simulation.unit = choice == 0 ? "" : units[choice].toStdString();
      model.simulation.start = choice == 0 ? "" : model.simulation.start;
    });
  };
  form.addChoice(
      "timeUnit", Inspector::tr("Time unit"), units, readUnit, writeUnit,
      Inspector::tr("What a time of 1 is. With a unit you can type 90 s or Mon 08:00, and see clock times."));
  const auto writeStart = [&document](const QString& text) {
    const Calendar checked(document.model().simulation.unit, text.toStdString());
    document.edit(Inspector::tr("Set Start"),
                  [&](model::Model& model) { model.simulation.start = text.toStdString(); });
  };
  QLineEdit* start = form.addText(
      "startDate", Inspector::tr("Start"),
      [&document] { return QString::fromStdString(document.model().simulation.start); }, writeStart,
      Inspector::tr("The date and time at time 0, as 2026-03-02 or 2026-03-02 08:00."));
  form.follow([&document, start] {
    const model::Simulation& simulation = document.model().simulation;
    start->setEnabled(!simulation.unit.empty() || !simulation.start.empty());
    start->setPlaceholderText(simulation.unit.empty() ? Inspector::tr("needs a unit")
                                                      : Inspector::tr("a Monday, 00:00"));
  });
}

} // namespace

void addSimulationFields(Inspector& inspector, Form& form) {
  using model::Simulation;
  const auto countFrom = [](std::int64_t least) {
    return [least](const QString& typed) { return readCount(typed, least); };
  };
  Document& document = inspector.document();
  const auto readEnd = [&document](const QString& typed) {
    return readTypedEndTime(typed, document.model().simulation.calendar());
  };
  const auto readWarmup = [&document](const QString& typed) {
    return typed.isEmpty() ? std::nullopt
                           : std::optional(readTypedAmount(typed, document.model().simulation.calendar()));
  };
  form.addWide(makeLabel(Inspector::tr("Simulation"), "heading"));
  addSetting<double>(document, form,
                     {"until", Inspector::tr("End time"), &Simulation::until, readEnd, Inspector::tr("none"),
                      Inspector::tr("With none, a run ends when nothing is scheduled.")});
  addSetting<double>(document, form,
                     {"warmup", Inspector::tr("Warm-up"), &Simulation::warmup, readWarmup, "0",
                      Inspector::tr("What happens before this time is left out of results and experiments.")});
  addCalendar(document, form);
  addSetting<std::int64_t>(document, form,
                           {"seed", Inspector::tr("Seed"), &Simulation::seed, countFrom(0), "1",
                            Inspector::tr("The same seed gives the same random numbers.")});
  addResolution(document, form);
  addSetting<std::int64_t>(document, form,
                           {"maxRounds", Inspector::tr("Round limit"), &Simulation::maxRounds, countFrom(1),
                            Inspector::tr("default"),
                            Inspector::tr("A step with more rounds than this fails as a zero-time loop.")});
  addSetting<std::int64_t>(document, form,
                           {"maxMessages", Inspector::tr("Message limit"), &Simulation::maxMessages, countFrom(1),
                            Inspector::tr("default"),
                            Inspector::tr("A round with more messages than this fails as a zero-time loop.")});
  form.addChoice(
      "modelDiscipline", Inspector::tr("Discipline"), {Inspector::tr("any"), Inspector::tr("strict Mealy")},
      [&document] { return document.model().simulation.strictMealy ? 1 : 0; },
      [&document](int choice) {
        document.edit(Inspector::tr("Set Discipline"),
                      [&](model::Model& model) { model.simulation.strictMealy = choice == 1; });
      },
      Inspector::tr(
          "Under the strict Mealy discipline, the model's own atomics may send only in internal transitions."));
}

} // namespace devs::gui
