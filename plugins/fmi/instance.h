#pragma once

#include "package.h"

#include <limits>

namespace devs::fmi {

/// Where an FMU stands between two calls.
struct Progress {
  double time = 0;
  double nextEvent = std::numeric_limits<double>::infinity();
  bool asksToEnd = false;
};

using Settings = std::vector<std::pair<const FmuVariable*, Value>>;

/// One running copy of an FMU, behind calls that are the same for FMI 2 and 3. They throw std::runtime_error with what
/// the FMU has said.
class Instance {
public:
  Instance(std::shared_ptr<const Binary> binary, const Description& description, const std::string& name);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  /// Values must be `fitted`.
  void initialise(const Settings& parameters, const Settings& inputs, Progress& progress);
  void setInputs(const Settings& inputs, Progress& progress);
  /// `length` is the time until then, but for rounding. It may stop earlier, at an event.
  void stepTo(double time, double length, Progress& progress);
  Value get(const FmuVariable& variable);

  std::string saveState();
  void restoreState(const std::string& bytes);

  /// The warnings and errors that it has logged since the last call of this.
  std::vector<std::string> takeMessages() { return std::exchange(messages_, {}); }

private:
  struct Fmi2Callbacks {
    void (*log)(void* environment, const char* name, int status, const char* category, const char* format, ...);
    void* (*allocate)(std::size_t count, std::size_t size);
    void (*free)(void* memory);
    void (*stepFinished)(void* environment, int status);
    void* environment;
  };

  /// Calls fmi2<name> or fmi3<name>, and returns its status. The arguments must have exactly the standard's types.
  template <class... Arguments> int tryCall(const std::string& name, Arguments... arguments);
  template <class... Arguments> void call(const std::string& name, Arguments... arguments);
  template <class Item> void transfer(const std::string& verb, const FmuVariable& variable, Item* items);
  [[noreturn]] void fail(const std::string& name);
  void set(const Settings& settings);
  /// From event mode to step mode.
  void finishEvent(Progress& progress);
  void stepFmi2(double time, double length, Progress& progress);
  static void logFmi2(void* environment, const char* name, int status, const char* category, const char* format, ...);
  static void logFmi3(void* environment, int status, const char* category, const char* message);

  std::shared_ptr<const Binary> binary_;
  int version_;
  bool usesEvents_;
  std::string prefix_;
  Fmi2Callbacks callbacks_;
  std::vector<std::string> messages_;
  void (*free_)(void*);
  void* handle_ = nullptr;
  int (*terminate_)(void*) = nullptr;
  bool isFatal_ = false;
};

} // namespace devs::fmi
