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
    return value ? typedSpelling(*value) : QString();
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
    const auto found =
        std::ranges::find(ticks, tick, [](const QString& text) { return std::optional(text.toDouble()); });
    return !tick ? defaultDecimals : found == ticks.end() ? -1 : static_cast<int>(found - ticks.begin());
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

} // namespace

void addSimulationFields(Inspector& inspector, Form& form) {
  using model::Simulation;
  const auto countFrom = [](std::int64_t least) {
    return [least](const QString& typed) { return readCount(typed, least); };
  };
  Document& document = inspector.document();
  form.addWide(makeLabel(Inspector::tr("Simulation"), "heading"));
  addSetting<double>(document, form,
                     {"until", Inspector::tr("End time"), &Simulation::until, readTypedEndTime, Inspector::tr("none"),
                      Inspector::tr("With none, a run ends when nothing is scheduled.")});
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
}

} // namespace devs::gui
