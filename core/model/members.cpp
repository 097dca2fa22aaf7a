#include "model/members.h"

#include "model/pairs.h"
#include "script/tokens.h"

#include <algorithm>

namespace devs::model {
namespace {

/// Empty unless the row is indices and then a value.
Indices indicesOfRow(const Value& row) {
  Indices indices;
  if (!row.isList() || row.items().empty() || row.items().back().isNone()) {
    return {};
  }
  for (const Value& cell : row.items().first(row.items().size() - 1)) {
    const std::int64_t index = wholeNumberOf(cell).value_or(0);
    if (index < 1) {
      return {};
    }
    indices.push_back(static_cast<std::uint32_t>(index));
  }
  return indices;
}

} // namespace

std::size_t componentAt(std::span<const Span> spans, std::size_t part) {
  return static_cast<std::size_t>(std::ranges::upper_bound(spans, part, {}, &Span::first) - spans.begin() - 1);
}

ArrayShape shapeOfCount(const Value& count, bool isPopulation) {
  const std::span<const Value> sizes = count.isList() ? count.items() : std::span(&count, 1);
  if (sizes.empty() || sizes.size() > (isPopulation ? 1 : indexNames.size())) {
    throw std::invalid_argument(isPopulation ? "a population has one dimension, so its count is one number"
                                             : "a count is a whole number, or a list of up to three");
  }
  ArrayShape shape;
  for (const Value& size : sizes) {
    if (size.isNumber() && size.number() > 1e9) {
      throw std::invalid_argument("the count " + toJson(size) + " is far beyond the limit on atomics");
    }
    if (wholeNumberOf(size).value_or(-1) < 0) {
      throw std::invalid_argument("a count must be a whole number from 0, not " + toJson(size).substr(0, 80));
    }
    shape.sizes.push_back(static_cast<std::uint32_t>(size.number()));
  }
  return shape;
}

std::vector<std::string_view> indicesReadBy(const Value& value, std::size_t dimensions) {
  const std::vector<std::string_view> variables =
      script::variablesIn(isExpression(value) ? value.text() : std::string_view());
  std::vector<std::string_view> read;
  std::ranges::copy_if(std::span(indexNames).first(std::min(dimensions, indexNames.size())), std::back_inserter(read),
                       [&](std::string_view name) { return std::ranges::count(variables, name) > 0; });
  return read;
}

std::vector<Field> withIndices(std::span<const Field> scope, std::span<const std::uint32_t> indices) {
  std::vector<Field> names;
  names.reserve(indices.size() + scope.size());
  for (const std::uint32_t index : indices) {
    names.push_back({std::string(indexNames.at(names.size())), std::int64_t{index}});
  }
  names.insert(names.end(), scope.begin(), scope.end());
  return names;
}

MemberValues readMemberValues(const Component& component, std::size_t dimensions) {
  MemberValues values;
  for (const auto& [name, rows] : component.members) {
    for (const Value& row : rows.isList() ? rows.items() : std::span(&rows, 1)) {
      const Indices indices = indicesOfRow(row);
      if (indices.size() != dimensions) {
        throw std::invalid_argument("each row for " + quote(name) + " must be a member's " +
                                    (dimensions == 1 ? "index" : std::to_string(dimensions) + " indices") +
                                    " and then its value, not " + toJson(row).substr(0, 80));
      }
      values[indices].push_back({name, row.items().back()});
    }
  }
  return values;
}

void setMemberValues(Component& component, const std::string& parameter, const std::map<Indices, Value>& values) {
  auto own = std::ranges::find(component.members, parameter, &Parameter::name);
  if (own == component.members.end()) {
    own = component.members.insert(own, {parameter, Value::list({})});
  }
  std::map<Indices, Value> all = values;
  for (const Value& row : own->value.isList() ? own->value.items() : std::span<const Value>()) {
    if (const Indices indices = indicesOfRow(row); !indices.empty()) {
      all.try_emplace(indices, row.items().back());
    }
  }
  std::vector<Value> rows;
  for (const auto& [indices, value] : all) {
    if (!value.isNone()) {
      std::vector<Value> row(indices.begin(), indices.end());
      row.push_back(value);
      rows.push_back(Value::list(std::move(row)));
    }
  }
  if (rows.empty()) {
    component.members.erase(own);
  } else {
    own->value = Value::list(std::move(rows));
  }
}

} // namespace devs::model
