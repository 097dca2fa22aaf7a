#include "model/binding.h"

#include "model/faults.h"
#include "model/nearest.h"
#include "model/tables.h"

#include <devs/syntax.h>

#include <algorithm>

namespace devs::model {
namespace {

using Enclosing = std::optional<std::span<const Field>>;
using TimeForm = Calendar::Reading::Form;

std::optional<Calendar::Reading> readWrittenTime(const std::string& text, const Calendar& calendar) {
  try {
    return calendar.read(text);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("has the time " + quote(text) + ", but " + error.what());
  }
}

Value enclosingValue(const std::string& name, std::span<const Field> enclosing, const Calendar& calendar) {
  const auto found = std::ranges::find(enclosing, name, &Field::name);
  if (found == enclosing.end()) {
    NearestName nearest(name);
    for (const Field& parameter : enclosing) {
      nearest.offer(parameter.name);
    }
    throw std::invalid_argument("reads p." + name + ", but the enclosing type has no parameter " + quote(name) +
                                nearest.hint());
  }
  const Value& value = found->value;
  const auto time = value.isText() && calendar.hasUnit() ? readWrittenTime(value.text(), calendar) : std::nullopt;
  return time ? Value(time->time) : value;
}

class Binder {
public:
  Binder(const ParameterSpec& spec, const Surroundings& surroundings, Enclosing enclosing)
      : spec_(spec), surroundings_(surroundings), enclosing_(enclosing) {}

  [[nodiscard]] Value bind(const Value& written) const {
    switch (spec_.meaning) {
    case Meaning::Expression:
      return written.isList() ? eachOf(written, &Binder::expression) : expression(written);
    case Meaning::Attributes:
      return written.isRecord() ? eachOf(written, &Binder::attribute) : written;
    case Meaning::Lines:
      return lines(written);
    case Meaning::NativeCode:
      return nativeCode(written);
    case Meaning::Timetable:
      return written;
    case Meaning::TimedRows:
      return surroundings_.folder && written.isRecord() && !written.values().empty()
                 ? loadTable(written, *surroundings_.folder, surroundings_.calendar)
                 : written;
    default:
      break;
    }
    if (spec_.kind == ParameterKind::Duration && written.isRecord()) {
      return quantity(written);
    }
    const bool takesTimes = spec_.kind == ParameterKind::Duration || spec_.kind == ParameterKind::Real ||
                            spec_.kind == ParameterKind::Table;
    return takesTimes ? times(written) : written;
  }

private:
  [[nodiscard]] Value eachOf(const Value& whole, Value (Binder::*bindPart)(const Value&) const) const {
    if (whole.isList()) {
      std::vector<Value> items(whole.items().size());
      std::ranges::transform(whole.items(), items.begin(), [&](const Value& item) { return (this->*bindPart)(item); });
      return Value::list(std::move(items));
    }
    std::vector<Field> fields = whole.fields();
    for (Field& field : fields) {
      field.value = (this->*bindPart)(field.value);
    }
    return Value::record(std::move(fields));
  }

  [[nodiscard]] Value expression(const Value& text) const {
    return text.isText() ? Value(bindExpression(text.text(), surroundings_.calendar, enclosing_)) : text;
  }

  [[nodiscard]] Value lines(const Value& written) const {
    std::string text;
    for (const Value& line : written.isList() ? written.items() : std::span(&written, 1)) {
      text += toText(line) + '\n';
    }
    return rewriteParameters(text, [&](const std::string& name) {
      return enclosing_ ? std::optional(Syntax::spellValue(enclosingValue(name, *enclosing_, surroundings_.calendar)))
                        : std::nullopt;
    });
  }

  [[nodiscard]] Value nativeCode(const Value& name) const {
    if (!name.isText()) {
      throw std::invalid_argument("must be the name of a file");
    }
    if (name.text().empty() || !surroundings_.folder) {
      return name;
    }
    const auto [path, digest] = identifyFile(name.text(), *surroundings_.folder);
    const bool isToRun = surroundings_.consent != nullptr;
    if (isToRun && !surroundings_.consent(path, digest)) {
      throw std::invalid_argument("names " + quote(name.text()) +
                                  ", which is native code and runs only if you trust it. Agree in the window, give "
                                  "--trust-fmus, or in Python set the model's trust_fmus");
    }
    return Value::record({{"name", name}, {"path", path}, {"digest", digest}, {"trusted", isToRun}});
  }

  /// Every text in it that is a time, as a number.
  [[nodiscard]] Value times(const Value& value) const {
    if (value.isList() || value.isRecord()) {
      return eachOf(value, &Binder::times);
    }
    const auto time = value.isText() ? readWrittenTime(value.text(), surroundings_.calendar) : std::nullopt;
    if (!time) {
      return value;
    }
    const bool takesClock = spec_.meaning == Meaning::Instant || spec_.kind == ParameterKind::Table ||
                            (spec_.kind == ParameterKind::Real && time->form != TimeForm::TimeOfDay);
    if (time->form != TimeForm::Length && !takesClock) {
      throw std::invalid_argument("has the clock time " + quote(value.text()) +
                                  ", where it needs a length such as 1 h 30 min");
    }
    return time->time;
  }

  [[nodiscard]] Value quantity(const Value& record) const {
    if (record.find("expression") != nullptr && record.values().size() == 1) {
      return eachOf(record, &Binder::expression);
    }
    return record.find("distribution") != nullptr ? times(record) : record;
  }

  /// A text is a constant, as one of an empirical distribution's values is.
  [[nodiscard]] Value attribute(const Value& value) const {
    return value.find("values") != nullptr ? value : quantity(value);
  }

  const ParameterSpec& spec_;
  const Surroundings& surroundings_;
  Enclosing enclosing_;
};

} // namespace

std::string bindExpression(std::string_view text, const Calendar& calendar, Enclosing enclosing) {
  return rewriteExpression(text, [&](const Syntax& node) -> std::optional<std::string> {
    if (node.kind == Syntax::Kind::Time) {
      return '(' + Syntax::spellValue(readWrittenTime(node.name, calendar)->time) + ')';
    }
    if (node.kind == Syntax::Kind::Call && (node.name == "hour" || node.name == "weekday") && !calendar.hasUnit()) {
      throw std::invalid_argument("calls " + quote(node.name) +
                                  ", but the model has no unit of time. Choose one in its simulation settings");
    }
    if (node.kind == Syntax::Kind::Parameter && enclosing) {
      return Syntax::spellValue(enclosingValue(node.name, *enclosing, calendar));
    }
    return std::nullopt;
  });
}

Value bindParameter(const ParameterSpec& spec, const Value& written, const Surroundings& surroundings,
                    Enclosing enclosing) {
  Value bound = written;
  try {
    if (!written.isNumber()) {
      bound = Binder(spec, surroundings, enclosing).bind(written);
    }
  } catch (const std::invalid_argument& error) {
    throw ParameterError(spec.name, error.what());
  }
  checkParameter(spec, bound);
  return bound;
}

} // namespace devs::model
