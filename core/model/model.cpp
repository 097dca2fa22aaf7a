#include "model/model.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace devs::model {

Id newId() {
  static std::atomic<Id> last = 0;
  return ++last;
}

bool isExpression(const Value& value) { return value.isText() && value.text().starts_with('='); }

bool isName(std::string_view text) { return !text.empty() && text.find_first_of("/.") == std::string_view::npos; }

std::string spell(const End& end) { return end.component.empty() ? end.port : end.component + '.' + end.port; }

const Type* Model::findType(std::string_view name) const {
  const auto found = std::ranges::find(types, name, &Type::name);
  return found == types.end() ? nullptr : &*found;
}

Type* Model::findType(std::string_view name) { return const_cast<Type*>(std::as_const(*this).findType(name)); }

} // namespace devs::model
