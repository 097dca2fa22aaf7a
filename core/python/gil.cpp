#include "python/gil.h"

#include <atomic>
#include <thread>

namespace devs::python {
namespace {

std::atomic<std::thread::id> exitingThread;

void waitOutAnyExit() {
  while (exitingThread != std::thread::id() && exitingThread != std::this_thread::get_id()) {
    std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

} // namespace

void watchForExit() {
  pybind11::module_::import("atexit").attr("register")(pybind11::cpp_function([] {
    exitingThread = std::this_thread::get_id();
    // Those that are asking for the GIL already get it while they still can.
    const WithoutGil released;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }));
}

WithoutGil::WithoutGil() = default;
WithoutGil::~WithoutGil() { waitOutAnyExit(); }

WithGil::WithGil() {
  waitOutAnyExit();
  acquired_.emplace();
}

void checkSignals() {
  const WithGil gil;
  if (PyErr_CheckSignals() != 0) {
    throw pybind11::error_already_set();
  }
}

} // namespace devs::python
