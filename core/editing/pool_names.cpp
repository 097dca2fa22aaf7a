#include "editing/pool_names.h"

#include "editing/add.h"
#include "editing/edit_error.h"

#include <QStringList>

#include <algorithm>
#include <set>

namespace devs {
namespace {

bool hasPool(const model::Type& type, const std::string& name) {
  const model::Component* component = type.findComponent(name);
  return component != nullptr && isPool(*component);
}

bool namesPools(const model::Component& component, const model::Parameter& parameter) {
  return component.type.starts_with("queueing.") &&
         (parameter.name == "needs" || parameter.name == "repair_needs" || parameter.name == "pools");
}

std::string withPoolRenamed(const std::string& choices, const std::string& from, const std::string& to) {
  if (choices == from) {
    return to;
  }
  QStringList names = QString::fromStdString(choices).split(" or ");
  for (QString& name : names) {
    if (const IndexedName pool = IndexedName::parse(name.toStdString()); pool.name == from) {
      name = QString::fromStdString(IndexedName{to, pool.indices}.format());
    }
  }
  return names.join(" or ").toStdString();
}

Value withPoolRenamed(const Value& needs, const std::string& from, const std::string& to) {
  if (needs.isList()) {
    std::vector<Value> names(needs.items().size());
    std::ranges::transform(needs.items(), names.begin(), [&](const Value& name) {
      return name.isText() ? withPoolRenamed(name.text(), from, to) : name;
    });
    return Value::list(std::move(names));
  }
  std::vector<Field> fields = needs.isRecord() ? needs.fields() : std::vector<Field>();
  for (Field& field : fields) {
    field.name = withPoolRenamed(field.name, from, to);
  }
  return needs.isRecord() ? Value::record(std::move(fields)) : needs;
}

bool namesPool(const model::Component& component, const std::string& pool) {
  return std::ranges::any_of(component.parameters, [&](const model::Parameter& parameter) {
    return namesPools(component, parameter) && withPoolRenamed(parameter.value, pool, "/") != parameter.value;
  });
}

/// Adds a type and those within it, as far as they have no Pool of that name themselves.
void addTypesThatSee(const model::Model& model, const std::string& typeName, const std::string& pool,
                     std::set<std::string>& types) {
  const model::Type* type = model.findType(typeName);
  if (type != nullptr && !hasPool(*type, pool) && types.insert(typeName).second) {
    for (const model::Component& component : type->components) {
      addTypesThatSee(model, component.type, pool, types);
    }
  }
}

bool holdsUser(const model::Model& model, const std::string& typeName, const std::string& pool) {
  std::set<std::string> types;
  addTypesThatSee(model, typeName, pool, types);
  return std::ranges::any_of(types, [&](const std::string& name) {
    return std::ranges::any_of(model.findType(name)->components,
                               [&](const model::Component& each) { return namesPool(each, pool); });
  });
}

} // namespace

std::vector<std::string> poolsSeenFrom(const model::Model& model, const model::Type& level) {
  std::set<std::string> names;
  const std::unordered_set<std::string_view> holders = holdersOf(model, level.name);
  for (const model::Type& type : model.types) {
    for (const model::Component& component : type.components) {
      if (isPool(component) && !component.isArray() && holders.contains(type.name)) {
        names.insert(component.name);
      }
    }
  }
  return {names.begin(), names.end()};
}

std::vector<model::Id> usersOfPool(const model::Model& model, const model::Type& level, const std::string& pool) {
  std::vector<model::Id> users;
  for (const model::Component& component :
       hasPool(level, pool) ? std::span(level.components) : std::span<const model::Component>()) {
    if (namesPool(component, pool) || holdsUser(model, component.type, pool)) {
      users.push_back(component.id);
    }
  }
  return users;
}

void followPoolName(model::Model& model, const model::Type& level, const std::string& from, const std::string& to) {
  if (!hasPool(level, from)) {
    return;
  }
  std::set<std::string> types;
  for (const model::Component& component : level.components) {
    addTypesThatSee(model, component.type, from, types);
  }
  for (const std::string& name : types) {
    if (hasPool(*model.findType(name), to) && holdsUser(model, name, from)) {
      throw EditError(QStringLiteral("The type '%1' uses this Pool, and has one of its own named '%2'.")
                          .arg(QString::fromStdString(name), QString::fromStdString(to))
                          .toStdString());
    }
  }
  types.insert(level.name);
  for (const std::string& name : types) {
    for (model::Component& component : model.findType(name)->components) {
      for (model::Parameter& parameter : component.parameters) {
        if (namesPools(component, parameter)) {
          parameter.value = withPoolRenamed(parameter.value, from, to);
        }
      }
    }
  }
}

} // namespace devs
