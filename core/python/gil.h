#pragma once

#include <pybind11/pybind11.h>

#include <optional>

/// Python ends a daemon thread that asks for the GIL during its exit, which aborts C++ code. With these, that thread
/// waits for the process to end instead.
namespace devs::python {

/// Call once, with the GIL.
void watchForExit();

class WithoutGil {
public:
  WithoutGil();
  ~WithoutGil();

private:
  pybind11::gil_scoped_release released_;
};

class WithGil {
public:
  WithGil();

private:
  std::optional<pybind11::gil_scoped_acquire> acquired_;
};

/// Raises KeyboardInterrupt after Ctrl+C. The GIL must be released.
void checkSignals();

} // namespace devs::python
