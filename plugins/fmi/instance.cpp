#include "instance.h"

#include <QUrl>

#include <algorithm>
#include <cstdarg>
#include <cstdlib>

namespace devs::fmi {
namespace {

enum Status : std::uint8_t { Ok, Warning, Discard, Error, Fatal };

/// Calls `action` with a zero of the variable's C type.
template <class Action> auto withTypeOf(const FmuVariable& variable, int version, const Action& action) {
  switch (variable.type) {
  case DataType::Float32:
    return action(float{});
  case DataType::Float64:
    return action(double{});
  case DataType::Int8:
    return action(std::int8_t{});
  case DataType::UInt8:
    return action(std::uint8_t{});
  case DataType::Int16:
    return action(std::int16_t{});
  case DataType::UInt16:
    return action(std::uint16_t{});
  case DataType::Int32:
    return action(std::int32_t{});
  case DataType::UInt32:
    return action(std::uint32_t{});
  case DataType::Int64:
    return action(std::int64_t{});
  case DataType::UInt64:
    return action(std::uint64_t{});
  case DataType::Boolean:
    // FMI 3's is a byte that holds 0 or 1.
    return version == 2 ? action(int{}) : action(std::uint8_t{});
  default:
    return action(static_cast<const char*>(nullptr));
  }
}

template <class Item> Item itemOf(const Value& value) {
  if constexpr (std::is_pointer_v<Item>) {
    return value.text().c_str();
  } else if constexpr (std::is_integral_v<Item>) {
    return static_cast<Item>(value.isNumber() ? value.integer() : static_cast<std::int64_t>(value.boolean()));
  } else {
    return static_cast<Item>(value.number());
  }
}

template <class Item> Value valueOf(Item item, DataType type) {
  if constexpr (std::is_pointer_v<Item>) {
    return item != nullptr ? item : "";
  } else if constexpr (std::is_integral_v<Item>) {
    if (type == DataType::Boolean) {
      return item != 0;
    }
    return std::in_range<std::int64_t>(item) ? Value(item) : Value(static_cast<double>(item));
  } else {
    return static_cast<double>(item);
  }
}

} // namespace

Instance::Instance(std::shared_ptr<const Binary> binary, const Description& description, const std::string& name)
    : binary_(std::move(binary)), version_(description.version), usesEvents_(description.offersEvents),
      prefix_("fmi" + std::to_string(version_)), callbacks_{logFmi2, std::calloc, std::free, nullptr, this},
      free_(reinterpret_cast<void (*)(void*)>(binary_->function(prefix_ + "FreeInstance"))) {
  const char* token = description.token.c_str();
  if (version_ == 2) {
    using Make = void*(const char*, int, const char*, const char*, const Fmi2Callbacks*, int, int);
    constexpr int coSimulation = 1;
    const QByteArray resources = QUrl::fromLocalFile(binary_->resources()).toEncoded();
    auto* make = reinterpret_cast<Make*>(binary_->function("fmi2Instantiate"));
    handle_ = make(name.c_str(), coSimulation, token, resources.constData(), &callbacks_, 0, 0);
  } else {
    using Make = void*(const char*, const char*, const char*, bool, bool, bool, bool, const std::uint32_t*, std::size_t,
                       void*, decltype(&logFmi3), void*);
    const std::string resources = binary_->resources().toStdString() + '/';
    auto* make = reinterpret_cast<Make*>(binary_->function("fmi3InstantiateCoSimulation"));
    handle_ = make(name.c_str(), token, resources.c_str(), false, false, usesEvents_, usesEvents_, nullptr, 0, this,
                   logFmi3, nullptr);
  }
  if (handle_ == nullptr) {
    fail("Instantiate");
  }
}

Instance::~Instance() {
  if (terminate_ != nullptr) {
    terminate_(handle_);
  }
  if (!isFatal_) {
    free_(handle_);
  }
}

void Instance::logFmi2(void* environment, const char* /*name*/, int status, const char* category, const char* format,
                       ...) {
  va_list arguments;
  va_start(arguments, format);
  logFmi3(environment, status, category, QString::vasprintf(format, arguments).toUtf8().constData());
  va_end(arguments);
}

void Instance::logFmi3(void* environment, int status, const char* /*category*/, const char* message) {
  constexpr std::size_t mostKept = 20;
  auto* self = static_cast<Instance*>(environment);
  if (self != nullptr && status != Ok && message != nullptr && self->messages_.size() < mostKept) {
    self->messages_.emplace_back(message);
  }
}

template <class... Arguments> int Instance::tryCall(const std::string& name, Arguments... arguments) {
  const int status =
      reinterpret_cast<int (*)(void*, Arguments...)>(binary_->function(prefix_ + name))(handle_, arguments...);
  isFatal_ = status == Fatal;
  return status;
}

template <class... Arguments> void Instance::call(const std::string& name, Arguments... arguments) {
  if (tryCall(name, arguments...) > Warning) {
    fail(name);
  }
}

void Instance::fail(const std::string& name) {
  terminate_ = nullptr;
  std::string reason = "the FMU failed in " + prefix_ + name;
  for (const std::string& message : takeMessages()) {
    reason.append(": ").append(message);
  }
  throw std::runtime_error(reason);
}

template <class Item> void Instance::transfer(const std::string& verb, const FmuVariable& variable, Item* items) {
  if (version_ == 2) {
    call(verb + variable.accessor, &variable.reference, std::size_t{1}, items);
  } else {
    call(verb + variable.accessor, &variable.reference, std::size_t{1}, items, variable.count);
  }
}

Value Instance::get(const FmuVariable& variable) {
  return withTypeOf(variable, version_, [&]<class Item>(Item /*zero*/) {
    std::vector<Item> items(variable.count);
    transfer("Get", variable, items.data());
    std::vector<Value> values(variable.count);
    std::ranges::transform(items, values.begin(), [&](Item item) { return valueOf(item, variable.type); });
    return variable.isArray ? Value::list(std::move(values)) : values.front();
  });
}

void Instance::set(const Settings& settings) {
  for (const auto& setting : settings) {
    const FmuVariable& variable = *setting.first;
    const std::span<const Value> values = variable.isArray ? setting.second.items() : std::span(&setting.second, 1);
    withTypeOf(variable, version_, [&]<class Item>(Item /*zero*/) {
      std::vector<Item> items(values.size());
      std::ranges::transform(values, items.begin(), itemOf<Item>);
      transfer("Set", variable, items.data());
    });
  }
}

void Instance::initialise(const Settings& parameters, const Settings& inputs, Progress& progress) {
  set(parameters);
  if (version_ == 2) {
    call("SetupExperiment", 0, 0.0, progress.time, 0, 0.0);
    call("EnterInitializationMode");
  } else {
    call("EnterInitializationMode", false, 0.0, progress.time, false, 0.0);
  }
  set(inputs);
  call("ExitInitializationMode");
  terminate_ = reinterpret_cast<int (*)(void*)>(binary_->function(prefix_ + "Terminate"));
  if (usesEvents_) {
    finishEvent(progress);
  }
}

void Instance::finishEvent(Progress& progress) {
  constexpr int mostPasses = 10'000;
  bool needsAnother = true;
  for (int pass = 0; needsAnother && !progress.asksToEnd; ++pass) {
    if (pass == mostPasses) {
      throw std::runtime_error("an event in the FMU does not end");
    }
    bool hasNewNominals = false;
    bool hasNewStates = false;
    bool hasNextEvent = false;
    double nextEvent = 0;
    call("UpdateDiscreteStates", &needsAnother, &progress.asksToEnd, &hasNewNominals, &hasNewStates, &hasNextEvent,
         &nextEvent);
    progress.nextEvent = hasNextEvent ? nextEvent : Progress().nextEvent;
  }
  if (!progress.asksToEnd) {
    call("EnterStepMode");
  }
}

void Instance::setInputs(const Settings& inputs, Progress& progress) {
  const bool isEvent =
      usesEvents_ && std::ranges::any_of(inputs, [](const auto& input) { return !input.first->isContinuous; });
  if (isEvent) {
    call("EnterEventMode");
  }
  set(inputs);
  if (isEvent) {
    finishEvent(progress);
  }
}

void Instance::stepFmi2(double time, double length, Progress& progress) {
  constexpr int lastSuccessfulTime = 2;
  constexpr int terminated = 3;
  const int status = tryCall("DoStep", progress.time, length, 0);
  progress.time = time;
  int hasEnded = 0;
  if (status == Discard && tryCall("GetBooleanStatus", terminated, &hasEnded) <= Warning && hasEnded != 0) {
    progress.asksToEnd = true;
    tryCall("GetRealStatus", lastSuccessfulTime, &progress.time);
  } else if (status > Warning) {
    fail("DoStep");
  }
}

void Instance::stepTo(double time, double length, Progress& progress) {
  if (version_ == 2) {
    stepFmi2(time, length, progress);
    return;
  }
  bool hasEvent = false;
  bool isEarly = false;
  double reached = time;
  const int status =
      tryCall("DoStep", progress.time, length, false, &hasEvent, &progress.asksToEnd, &isEarly, &reached);
  if (status > (progress.asksToEnd ? Discard : Warning)) {
    fail("DoStep");
  }
  progress.time = isEarly || progress.asksToEnd ? reached : time;
  if (usesEvents_ && !progress.asksToEnd && (hasEvent || progress.time >= progress.nextEvent)) {
    call("EnterEventMode");
    finishEvent(progress);
  }
}

std::string Instance::saveState() {
  const std::string state = version_ == 2 ? "FMUstate" : "FMUState";
  void* saved = nullptr;
  std::size_t size = 0;
  call("Get" + state, &saved);
  call("Serialized" + state + "Size", saved, &size);
  std::string bytes(size, '\0');
  call("Serialize" + state, saved, bytes.data(), size);
  call("Free" + state, &saved);
  return bytes;
}

void Instance::restoreState(const std::string& bytes) {
  const std::string state = version_ == 2 ? "FMUstate" : "FMUState";
  void* saved = nullptr;
  call((version_ == 2 ? "DeSerialize" : "Deserialize") + state, bytes.data(), bytes.size(), &saved);
  call("Set" + state, saved);
  call("Free" + state, &saved);
}

} // namespace devs::fmi
