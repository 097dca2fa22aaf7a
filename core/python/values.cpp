#include "python/values.h"

namespace devs::python {
namespace {

Value recordFrom(const py::dict& dictionary, int depth) {
  std::vector<Field> fields;
  fields.reserve(dictionary.size());
  for (const auto& [key, item] : dictionary) {
    if (py::isinstance<py::bool_>(key) || !(py::isinstance<py::str>(key) || py::isinstance<py::int_>(key))) {
      throw py::type_error("a key is a str or an int, and not " + std::string(py::repr(key)));
    }
    fields.push_back({py::str(key), fromPython(item, depth + 1), py::isinstance<py::int_>(key)});
  }
  return Value::record(std::move(fields));
}

} // namespace

Value fromPython(py::handle object, int depth) {
  constexpr int deepest = 100;
  if (depth > deepest) {
    throw py::value_error("a value is nested too deeply, or holds itself");
  }
  if (py::isinstance<py::bool_>(object)) {
    return object.cast<bool>();
  }
  if (py::isinstance<py::int_>(object)) {
    const std::int64_t integer = PyLong_AsLongLong(object.ptr());
    return PyErr_Occurred() == nullptr ? integer : throw py::error_already_set();
  }
  if (py::isinstance<py::float_>(object)) {
    return object.cast<double>();
  }
  if (py::isinstance<py::str>(object)) {
    return object.cast<std::string>();
  }
  if (py::isinstance<py::dict>(object)) {
    return recordFrom(object.cast<py::dict>(), depth);
  }
  if (py::hasattr(object, "tolist")) {
    return fromPython(object.attr("tolist")(), depth + 1);
  }
  if (!py::isinstance<py::sequence>(object) || py::isinstance<py::bytes>(object)) {
    throw py::type_error("a value is a bool, a number, a str, a list or a dict, and not " +
                         std::string(py::repr(object)));
  }
  std::vector<Value> items;
  items.reserve(py::len(object));
  for (const py::handle item : object) {
    items.push_back(fromPython(item, depth + 1));
  }
  return Value::list(std::move(items));
}

py::object toPython(const Value& value) {
  switch (value.kind()) {
  case Value::Kind::Boolean:
    return py::bool_(value.boolean());
  case Value::Kind::Integer:
    return py::int_(value.integer());
  case Value::Kind::Real:
    return py::float_(value.number());
  case Value::Kind::Text:
    // A script's text is any bytes.
    return py::reinterpret_steal<py::object>(
        PyUnicode_DecodeUTF8(value.text().data(), std::ssize(value.text()), "replace"));
  case Value::Kind::List: {
    py::list items;
    for (const Value& item : value.items()) {
      items.append(toPython(item));
    }
    return items;
  }
  case Value::Kind::Record: {
    py::dict record;
    for (const Field& field : value.fields()) {
      record[field.integerKey ? py::int_(py::str(field.name)) : toPython(field.name)] = toPython(field.value);
    }
    return record;
  }
  default:
    return py::none();
  }
}

} // namespace devs::python
