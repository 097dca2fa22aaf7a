// The one door through which a file of any version becomes today's model.

#include "model/address.h"
#include "model/json.h"
#include "model/json_layout.h"
#include "model/json_reader.h"
#include "model/keys.h"
#include "sheet/numerals.h"

#include <devs/expression.h>

#include <QString>
#include <QStringDecoder>

#include <algorithm>

namespace devs::model {

namespace {

/// Whether the model has this name in any place that an address can refer to.
bool hasName(const Model& model, const std::string& name) {
  return std::ranges::any_of(model.types, [&](const Type& type) {
    const bool isPort = std::ranges::any_of(std::array{Side::Input, Side::Output, Side::Parameter}, [&](Side side) {
      return std::ranges::count(type.portNames(side), name) > 0;
    });
    return isPort || type.findComponent(name) != nullptr;
  });
}

bool parses(std::string_view expression) {
  try {
    const Expression compiled(expression);
    return true;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

/// In version 1, all that stood before a Router's comparison was an attribute's name.
Value withQuotedAttribute(const Value& condition) {
  if (!condition.isText()) {
    return condition;
  }
  const std::string_view text = condition.text();
  const std::string_view name = trimmed(text.substr(0, text.find_first_of("<>=~!")));
  if (name.empty() || Syntax::spellName(name) == name) {
    return condition;
  }
  const std::string upgraded = Syntax::spellName(name).append(name.end(), text.end());
  // One that was edited by hand may be an expression of today all the same.
  const bool looksLikeExpression = name.find_first_of("()*+`") != std::string_view::npos || name.starts_with("not ") ||
                                   name.find(" and ") != std::string_view::npos ||
                                   name.find(" or ") != std::string_view::npos ||
                                   name.find(" - ") != std::string_view::npos ||
                                   name.find(" / ") != std::string_view::npos || name.starts_with("p.");
  return looksLikeExpression && parses(text) ? condition : Value(upgraded);
}

void upgradeConditions(Model& model) {
  for (Type& type : model.types) {
    for (Component& component : type.components) {
      const auto conditions = std::ranges::find(component.parameters, "conditions", &Parameter::name);
      if (component.type == "queueing.Router" && conditions != component.parameters.end() &&
          conditions->value.isList()) {
        std::vector<Value> upgraded;
        std::ranges::transform(conditions->value.items(), std::back_inserter(upgraded), withQuotedAttribute);
        conditions->value = Value::list(std::move(upgraded));
      }
    }
  }
}

/// In version 1, quotes in an address were part of a name. One that was edited by hand may use today's quotes all the
/// same, which shows in a path that leads somewhere only without them.
void upgradeFromVersion1(Model& model) {
  upgradeConditions(model);
  const auto quoteAgain = [&](std::string& text, std::size_t length) {
    const std::string written = text.substr(0, length);
    const std::optional<Address> old = Address::parseWithoutQuotes(written);
    if (!old || old == Address::parse(written)) {
      return;
    }
    const auto exists = [&](const Address::Step& step) { return hasName(model, step.format()); };
    if (std::ranges::all_of(old->steps, exists) && (old->hasPath || hasName(model, old->name))) {
      text.replace(0, length, old->format());
    }
  };
  for (Plot& plot : model.plots) {
    for (Series& series : plot.series) {
      quoteAgain(series.address, series.address.size());
    }
  }
  for (Breakpoint& breakpoint : model.breakpoints) {
    quoteAgain(breakpoint.address, breakpoint.address.size());
  }
  for (std::string& response : model.experiment.responses) {
    quoteAgain(response, splitResponse(response).address.size());
  }
  for (std::string& sweep : model.experiment.sweeps) {
    quoteAgain(sweep, splitSetting(sweep).address.size());
  }
}

/// The first takes version 1 to 2, the next 2 to 3, and so on.
constexpr std::array<void (*)(Model&), formatVersion - 1> upgrades{upgradeFromVersion1};

int versionOf(Json file) {
  std::optional<Json> version;
  bool isOurs = false;
  for (const Json member : file) {
    isOurs = isOurs || (member.key() == "format" && member.text() == formatName);
    version = member.key() == "version" ? member : version;
  }
  if (!isOurs) {
    file.reject(R"(this is no DEVS Studio model: it lacks "format": "devs-studio")");
  }
  const std::string known = "this program reads versions 1 to " + std::to_string(formatVersion);
  if (!version) {
    file.reject("the key 'version' is missing; " + known);
  }
  if (!version->is(Json::Kind::Number)) {
    version->reject("'version' must be a number, with no quotes; " + known);
  }
  for (int number = 1; number <= formatVersion; ++number) {
    if (version->value() == number) {
      return number;
    }
  }
  version->reject("the file has version " + layOut(*version) + ", and " + known);
}

} // namespace

Model readModel(std::string_view json) {
  const QByteArrayView bytes(json);
  std::string decoded;
  if (const auto marked = QStringConverter::encodingForData(bytes); marked && json.size() <= maxFileBytes) {
    QStringDecoder decoder(*marked, QStringDecoder::Flag::Stateless);
    decoded = QString(decoder(bytes)).toStdString();
    if (decoder.hasError()) {
      throw FormatError(std::string("the file is marked as ") + decoder.name() + " text, but is not");
    }
    json = decoded;
  }
  const JsonTree tree(json);
  const int version = versionOf(tree.root());
  Model model = readKeys(tree.root());
  for (const auto upgrade : std::span(upgrades).subspan(static_cast<std::size_t>(version) - 1)) {
    upgrade(model);
  }
  return model;
}

} // namespace devs::model
