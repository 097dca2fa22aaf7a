#include "model/check_file.h"

#include "model/keys.h"

#include <algorithm>
#include <cmath>

namespace devs::model {

namespace {

template <class T> constexpr const char* formOfType = "a text";
template <> constexpr const char* formOfType<bool> = "true or false";
template <> constexpr const char* formOfType<std::int64_t> = "a whole number";
template <> constexpr const char* formOfType<double> = "a number";
template <> constexpr const char* formOfType<Value> = "a value";
template <> constexpr const char* formOfType<Point> = "a pair of numbers, [x, y]";
template <> constexpr const char* formOfType<std::vector<Point>> = "a list of pairs of numbers";
template <> constexpr const char* formOfType<std::vector<std::string>> = "a list of texts";
template <> constexpr const char* formOfType<std::vector<Parameter>> = "a record of names and values";

template <class T> std::string formOf(const T& /*example*/) {
  if constexpr (std::is_enum_v<T>) {
    std::string words;
    for (const std::string_view word : wordsOf<T>) {
      const char* separator = word == wordsOf<T>.back() ? " or " : ", ";
      words += (words.empty() ? "" : separator) + quote(word);
    }
    return words;
  } else if constexpr (requires {
                         typename T::value_type;
                         &T::has_value;
                       }) {
    return formOf(typename T::value_type{});
  } else {
    return formOfType<T>;
  }
}

std::string excerpt(const std::string& json) {
  return json.size() <= 80 && json.find('\n') == std::string::npos ? ", not " + json : "";
}

template <HasKeys T> void checkKeysOf(const T& owner, const Place& place, Faults& faults) {
  for (const UnknownKey& kept : owner.unknown) {
    bool known = kept.name == "$schema";
    NearestName nearest(kept.name);
    forEachKey<T>([&](const auto& key) {
      nearest.offer(key.name);
      known = known || key.name == kept.name;
      if (key.name == kept.name && !key.isSet(owner)) {
        const std::string form = key.saved == Saved::AsLines ? "a text or a list of texts" : formOf(owner.*key.member);
        faults.error(place / kept.name, quote(kept.name) + " must be " + form + excerpt(kept.json));
      }
    });
    if (known) {
      continue;
    }
    const std::string message = "unknown key " + quote(kept.name) + nearest.hint();
    if constexpr (std::is_same_v<T, Type>) {
      // Such a type would pass for an empty coupled one, and the model would run without it.
      if (owner.isCoupled() && owner.components.empty() &&
          (nearest.best() == "script" || nearest.best() == "diagram" || nearest.best() == "components")) {
        faults.error(place / kept.name, message);
        continue;
      }
    }
    // Without such a key, these would run and mean something else.
    if constexpr (std::is_same_v<T, Arrow> || std::is_same_v<T, Phase> || std::is_same_v<T, StateDiagram>) {
      faults.error(place / kept.name, message);
    } else {
      faults.warning(place / kept.name, message);
    }
  }
}

template <HasKeys T> void checkKeysOf(const std::vector<T>& items, const Place& place, Faults& faults) {
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (!items[index].unknown.empty()) {
      checkKeysOf(items[index], place[index], faults);
    }
  }
}

void checkKeysWithin(const Type& type, Faults& faults) {
  const auto checkItems = [&](const auto& items) {
    for (const auto& item : items) {
      if (!item.unknown.empty()) {
        checkKeysOf(item, Place::of(type, item), faults);
      }
    }
  };
  Place place = Place::of(type);
  checkKeysOf(type, place, faults);
  if (type.origin) {
    checkKeysOf(*type.origin, place / "copied_from", faults);
  }
  if (type.diagram) {
    checkKeysOf(*type.diagram, place / "diagram", faults);
    checkKeysOf(type.diagram->phases, place / "diagram" / "phases", faults);
    checkKeysOf(type.diagram->arrows, place / "diagram" / "arrows", faults);
  }
  checkItems(type.components);
  checkItems(type.couplings);
  place.section = Place::Section::Tail;
  checkKeysOf(type.terminals, place / "terminals", faults);
  checkKeysOf(type.notes, place / "notes", faults);
}

void checkKind(const std::string& kind, const std::vector<std::string_view>& kinds, const Place& place,
               Faults& faults) {
  if (std::ranges::find(kinds, kind) == kinds.end()) {
    faults.warning(place / "kind", "unknown kind " + quote(kind) + faults.hint(kind, kinds));
  }
}

void checkAxis(const Axis& axis, const Place& place, Faults& faults) {
  checkKeysOf(axis, place, faults);
  checkKeysOf(axis.lines, place / "lines", faults);
  if (const std::string problem = axis.problem(); !problem.empty()) {
    faults.warning(place, problem + ", so the limits are not used");
  }
}

void checkSliders(const Model& model, const Place& place, Faults& faults) {
  checkKeysOf(model.sliders, place, faults);
  for (std::size_t index = 0; index < model.sliders.size(); ++index) {
    const Slider& slider = model.sliders[index];
    if (parameterOf(model, slider) == nullptr) {
      faults.warning(place[index], "the root has no parameter " + quote(slider.parameter));
    } else if (!slider.hasRange()) {
      faults.warning(place[index], "a slider needs a maximum above its minimum, and a step above 0");
    }
  }
}

Ticks endTime(double until, const Resolution& resolution, const Place& place, Faults& faults) {
  const std::string subject = "the end time " + toText(Value(until));
  if (std::isnan(until) || until < 0) {
    faults.error(place, subject + " must be a number that is not negative");
    return never;
  }
  const Ticks ticks = resolution.ticks(until);
  if (ticks >= tooFar && std::isfinite(until)) {
    faults.error(place, subject + " is beyond the last tick, which is at " + resolution.format(tooFar - 1) +
                            "; choose a coarser resolution");
  }
  return ticks;
}

} // namespace

void checkKeys(const Model& model, Faults& faults) {
  checkKeysOf(model, {}, faults);
  checkKeysOf(model.simulation, {.key = "simulation"}, faults);
  for (const Type& type : model.types) {
    checkKeysWithin(type, faults);
  }
  const Place tail{.section = Place::Section::Tail};
  for (std::size_t index = 0; index < model.plots.size(); ++index) {
    const Plot& plot = model.plots[index];
    const Place place = (tail / "plots")[index];
    checkKeysOf(plot, place, faults);
    checkKind(plot.kind, {"time", "steps", "histogram", "xy", "sequence", "grid", "network"}, place, faults);
    checkKeysOf(plot.series, place / "series", faults);
    checkAxis(plot.x, place / "x_axis", faults);
    checkAxis(plot.y, place / "y_axis", faults);
    checkKeysOf(plot.measured, place / "measured", faults);
  }
  checkSliders(model, tail / "sliders", faults);
  for (std::size_t index = 0; index < model.breakpoints.size(); ++index) {
    const Place place = (tail / "breakpoints")[index];
    checkKeysOf(model.breakpoints[index], place, faults);
    checkKind(model.breakpoints[index].kind, {"transition", "message", "condition", "phase", "arrow"}, place, faults);
  }
  checkKeysOf(model.experiment, tail / "experiment", faults);
  checkKeysOf(model.experiment.scenarios, tail / "experiment" / "scenarios", faults);
  checkKeysOf(model.experiment.optimisation, tail / "experiment" / "optimise", faults);
  checkKeysOf(model.tests, tail / "tests", faults);
}

Settings checkSettings(const Simulation& simulation, std::optional<double> until, Faults& faults) {
  const Place place{.key = "simulation"};
  Settings settings;
  const std::optional<Resolution> resolution = Resolution::of(simulation.resolution.value_or(1e-9));
  if (!resolution) {
    faults.error(place / "resolution", "the resolution " + toText(Value(*simulation.resolution)) +
                                           " must be a power of ten from 1 down to 1e-15");
  }
  settings.resolution = resolution.value_or(*Resolution::of(1));
  try {
    settings.calendar = Calendar(simulation.unit, simulation.start);
  } catch (const std::invalid_argument& error) {
    settings.calendar = simulation.calendar();
    faults.error(place / (settings.calendar.hasUnit() ? "start" : "unit"), error.what());
  }
  settings.options.limitsRounding = !simulation.resolution;
  if (until || simulation.until) {
    const Place source = until ? Place{} : place / "until";
    settings.options.until = endTime(until ? *until : *simulation.until, settings.resolution, source, faults);
  }

  if (simulation.warmup.value_or(0) < 0) {
    faults.error(place / "warmup", "the warm-up " + toText(*simulation.warmup) + " must not be negative");
  } else if (simulation.warmup > 0 && simulation.until && simulation.warmup >= simulation.until) {
    faults.warning(place / "warmup", "the warm-up lasts until the end time, so there will be no results");
  }

  const auto set = [&](auto& option, std::optional<std::int64_t> value, const char* key, std::int64_t least,
                       std::int64_t most) {
    if (value && (*value < least || *value > most)) {
      faults.error(place / key, quote(key) + " must be from " + std::to_string(least) + " to " + std::to_string(most) +
                                    ", not " + std::to_string(*value));
    } else if (value) {
      option = static_cast<std::remove_reference_t<decltype(option)>>(*value);
    }
  };
  set(settings.options.seed, simulation.seed, "seed", 0, INT64_MAX);
  set(settings.options.maxRounds, simulation.maxRounds, "max_rounds", 1, 4'000'000'000);
  set(settings.options.maxMessages, simulation.maxMessages, "max_messages", 1, 2'000'000'000);
  return settings;
}

} // namespace devs::model
