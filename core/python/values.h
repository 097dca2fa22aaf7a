#pragma once

#include <devs/value.h>

#include <pybind11/pybind11.h>

namespace devs::python {

namespace py = pybind11;

/// Takes NumPy's numbers and arrays too. Raises TypeError for what is no value.
Value fromPython(py::handle object, int depth = 0);
py::object toPython(const Value& value);

} // namespace devs::python
