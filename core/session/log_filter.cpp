#include "session/log_filter.h"

namespace devs {
namespace {

bool mentions(std::string_view text, const QString& part) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())).contains(part, Qt::CaseInsensitive);
}

} // namespace

RowMatcher::RowMatcher(const Network& network, LogFilter filter)
    : network_(network), filter_(std::move(filter)),
      enclosing_(filter_.component.isEmpty() ? rootComponent : network.find(filter_.component.toStdString())),
      verdicts_(network.componentCount()) {}

bool RowMatcher::matches(ComponentId model, LogEvent event, std::string_view name, const Value& value) {
  if (!filter_.events.empty() && !filter_.events.contains(event)) {
    return false;
  }
  std::optional<bool> ofMember;
  std::optional<bool>& verdict = model < verdicts_.size() ? verdicts_[model] : ofMember;
  if (!verdict) {
    verdict = matchesComponent(model);
  }
  return *verdict && (filter_.text.isEmpty() || mentions(name, filter_.text) || mentions(toText(value), filter_.text));
}

bool RowMatcher::matchesComponent(ComponentId component) const {
  if (!enclosing_) {
    return mentions(network_.path(component), filter_.component);
  }
  while (component != *enclosing_ && component != rootComponent) {
    component = network_.parent(component);
  }
  return component == *enclosing_;
}

} // namespace devs
