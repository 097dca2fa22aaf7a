#include "model/script_review.h"

#include "model/nearest.h"
#include "script/scopes.h"
#include "script/script_type.h"

#include <algorithm>
#include <map>

namespace devs::model {

namespace {

using script::Scopes;
using script::Token;

/// What a local variable is known to hold.
enum class Holds : std::uint8_t { Unknown, State, Parameters, Bag, PortName };

const std::map<std::string_view, std::vector<Holds>>& signatures() {
  using enum Holds;
  static const std::map<std::string_view, std::vector<Holds>> table{{"init", {Parameters}},
                                                                    {"ta", {State, Parameters}},
                                                                    {"output", {State, Parameters}},
                                                                    {"internal", {State, Parameters}},
                                                                    {"external", {State, Unknown, Bag, Parameters}},
                                                                    {"confluent", {State, Unknown, Bag, Parameters}}};
  return table;
}

/// The function of ours that `name` is a near miss of, or a textbook's or another tool's word for. Empty if none.
std::string_view functionMeantBy(std::string_view name) {
  static const std::map<std::string_view, std::vector<std::string_view>> synonyms{
      {"init", {"initialize", "initialise", "initial", "initialstate", "initstate", "setup"}},
      {"ta", {"timeadvance", "timeadv", "tadvance", "advance", "tafunc", "tafunction", "timeadvancefunction", "sigma"}},
      {"output", {"lambda", "out", "outputfunc", "outputfnc", "outputfunction", "outputfn"}},
      {"internal", {"deltaint", "deltint", "dint", "deltainternal", "inttransition", "internaltransition", "int"}},
      {"external", {"deltaext", "deltext", "dext", "deltaexternal", "exttransition", "externaltransition", "ext"}},
      {"confluent",
       {"deltacon", "deltaconf", "deltcon", "dcon", "dconf", "deltaconfluent", "conftransition", "contransition",
        "confluenttransition", "confluence", "confluencetransition"}}};
  std::string plain;
  for (const char letter : name) {
    if (letter != '_') {
      plain += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
  }
  // "deltaext" is a near miss of "deltaint" too.
  for (const auto& [ours, words] : synonyms) {
    if (std::ranges::count(words, plain) > 0) {
      return ours;
    }
  }
  for (const auto& [ours, words] : synonyms) {
    // Many ordinary words are one letter away from a short name.
    constexpr std::size_t shortestWithNearMisses = 5;
    NearestName nearest(plain);
    const auto offer = [&](std::string_view word) {
      if (word.size() >= shortestWithNearMisses && plain.starts_with(word.front())) {
        nearest.offer(word);
      }
    };
    offer(ours);
    std::ranges::for_each(words, offer);
    const bool isJumbled = std::ranges::is_permutation(plain, ours) && plain != "at";
    const bool holdsOurs = ours.size() > shortestWithNearMisses && plain.find(ours) != std::string::npos;
    if (isJumbled || holdsOurs || (!nearest.best().empty() && plain != "interval")) {
      return ours;
    }
  }
  return {};
}

class Review {
public:
  explicit Review(const Type& type) : type_(type), scopes_(*type.script), tokens_(scopes_.tokens()) {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_[at].isName() || tokens_[at].isText()) {
        mentions_[tokens_[at].isName() ? tokens_[at].text : tokens_[at].content()].push_back(at);
      }
      if (scopes_.isAssigned(at)) {
        reassigned_.insert(scopes_.declarationOf(at));
      }
    }
  }

  std::vector<ScriptMistake> run() {
    findHolders();
    for (const Scopes::Function& function : scopes_.functions()) {
      checkName(function);
      if (isOurs(function)) {
        checkBody(function);
      }
    }
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      checkUse(at);
    }
    std::ranges::stable_sort(mistakes_, {}, &ScriptMistake::line);
    return std::move(mistakes_);
  }

private:
  void reject(std::size_t at, std::string reason) { mistakes_.push_back({tokens_[at].line, std::move(reason)}); }
  [[nodiscard]] std::string nameOf(const Scopes::Function& function) const {
    return std::string(tokens_[function.name].text);
  }

  [[nodiscard]] bool isOurs(const Scopes::Function& function) const {
    const std::string_view name = tokens_[function.name].text;
    return signatures().contains(name) && scopes_.isGlobal(function.name, name);
  }
  /// Whether the script gives the global a value of its own.
  bool defines(std::string_view global) {
    const auto isDefinition = [&](std::size_t at) { return scopes_.isGlobal(at, global) && scopes_.mayBeAssigned(at); };
    const auto [entry, isNew] = defined_.try_emplace(global);
    if (isNew) {
      entry->second = std::ranges::any_of(mentions_[global], isDefinition);
    }
    return entry->second;
  }
  [[nodiscard]] Holds holds(std::size_t at) const {
    const auto found = holders_.find(scopes_.declarationOf(at));
    return found == holders_.end() || reassigned_.contains(found->first) ? Holds::Unknown : found->second;
  }

  /// Starts from the arguments of our functions, and follows them into the helpers that are only ever given those.
  void findHolders() {
    for (const Scopes::Function& function : scopes_.functions()) {
      const std::size_t count = isOurs(function) ? signatures().at(tokens_[function.name].text).size() : 0;
      for (std::size_t index = 0; index < std::min(count, function.parameters.size()); ++index) {
        holders_[function.parameters[index]] = signatures().at(tokens_[function.name].text)[index];
      }
    }
    constexpr int deepestHelper = 4;
    for (int depth = 0; depth < deepestHelper; ++depth) {
      for (const Scopes::Function& function : scopes_.functions()) {
        for (std::size_t index = 0; index < function.parameters.size() && !isOurs(function); ++index) {
          holders_[function.parameters[index]] = argumentOfEveryCall(function, index);
        }
      }
    }
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      // local q = p
      const Token& next = tokens_[at + 4];
      const bool isAlone =
          next.isName() || next.is(";") || (next.kind == Token::Kind::Keyword && !next.is("and") && !next.is("or"));
      if (tokens_[at].is("local") && tokens_[at + 2].is("=") && isAlone) {
        holders_[at + 1] = holds(at + 3);
      }
    }
    for (const std::size_t each : mentions_["each"]) {
      // for port, value in bag:each()
      const std::size_t port = tokens_[each - 5].is(",") ? each - 6 : each - 4;
      if (holds(each - 2) == Holds::Bag && tokens_[each - 3].is("in") && tokens_[port - 1].is("for")) {
        holders_[port] = Holds::PortName;
      }
    }
  }

  Holds argumentOfEveryCall(const Scopes::Function& function, std::size_t index) {
    std::set<Holds> given;
    for (const std::size_t call : scopes_.isVariable(function.name) ? mentions_[tokens_[function.name].text] : none_) {
      if (call == function.name) {
        continue;
      }
      if (!tokens_[call + 1].is("(")) {
        return Holds::Unknown;
      }
      std::size_t at = call + 2;
      for (std::size_t commas = 0; commas < index && at < scopes_.closerOf(call + 1); ++at) {
        commas += tokens_[at].is(",") ? 1 : 0;
        at = scopes_.closerOf(at) == Scopes::nowhere ? at : scopes_.closerOf(at);
      }
      const bool isAlone = at < scopes_.closerOf(call + 1) && (tokens_[at + 1].is(",") || tokens_[at + 1].is(")"));
      given.insert(isAlone ? holds(at) : Holds::Unknown);
      if (given.size() > 1 || given.contains(Holds::Unknown)) {
        return Holds::Unknown;
      }
    }
    return given.empty() ? Holds::Unknown : *given.begin();
  }

  void checkName(const Scopes::Function& function) {
    if (function.name == Scopes::nowhere || isOurs(function)) {
      return;
    }
    // A field of the same name is no use of a variable.
    const auto isUse = [&](std::size_t at) {
      return at != function.name && scopes_.isVariable(at) == scopes_.isVariable(function.name);
    };
    if (std::ranges::any_of(mentions_[tokens_[function.name].text], isUse)) {
      return;
    }
    const std::string name = nameOf(function);
    const std::string meant(functionMeantBy(name));
    if (meant.empty() || defines(signatures().find(meant)->first)) {
      return;
    }
    reject(function.name,
           name == meant ? "nothing calls '" + name + "', as it is not global. Write 'function " + name + "('"
                         : "nothing calls '" + name + "'. The function that the simulator calls is '" + meant + "'");
  }

  void checkBody(const Scopes::Function& function) {
    const std::string name = nameOf(function);
    const bool isTransition = name != "init" && name != "ta" && name != "output";
    const auto isResultUsed = [&](std::size_t at) { return tokens_[at - 1].is("=") && tokens_[at + 1].is("("); };
    const bool dropsResult = (isTransition || name == "output") &&
                             std::ranges::none_of(mentions_[tokens_[function.name].text], isResultUsed);
    for (std::size_t at = function.start; at < function.end; ++at) {
      if (scopes_.functionAround(at) != function.start) {
        continue;
      }
      if (dropsResult && tokens_[at].is("return") && returnsSomething(function, at + 1)) {
        reject(at, isTransition ? name + script::returnedStateRejection : script::returnedOutputRejection);
      } else if (isTransition && isState(function, at) && tokens_[at + 1].is("=") && scopes_.mayBeAssigned(at)) {
        reject(at, name + " replaces '" + std::string(tokens_[at].text) +
                       "' with a new state, which would be dropped. Change its fields in place");
      } else if (name == "ta" && isCountdown(at)) {
        reject(at, script::countdownRejection);
      } else if (type_.strictMealy && name != "internal" && scopes_.isGlobal(at, "emit") && !defines("emit")) {
        reject(at, name + script::mealyRejection);
      }
    }
  }

  [[nodiscard]] bool isState(const Scopes::Function& function, std::size_t at) const {
    return !function.parameters.empty() && scopes_.declarationOf(at) == function.parameters.front();
  }

  /// Whether what follows a `return` is more than the state itself, a flag, or a call that is made for its effect.
  bool returnsSomething(const Scopes::Function& function, std::size_t at) {
    const auto endsStatement = [&](std::size_t next) {
      return std::ranges::count(std::array{"end", "else", "elseif", "until", ";"}, tokens_[next].text) > 0;
    };
    const bool isHarmless = isState(function, at) || tokens_[at].is("true") || tokens_[at].is("false");
    if (endsStatement(at) || tokens_[at].is("nil")) {
      return false;
    }
    if (tokens_[at].is("{") || (nameOf(function) == "output" && mentions_["emit"].empty())) {
      return true;
    }
    if (isHarmless && endsStatement(at + 1)) {
      return false;
    }
    for (; at < function.end && !endsStatement(at); ++at) {
      if (tokens_[at].isName() && (tokens_[at + 1].is("(") || tokens_[at + 1].is("{") || tokens_[at + 1].isText())) {
        return false;
      }
    }
    return true;
  }

  /// `ta` is asked again after input only, so a type with no inputs is never wrong about it.
  /// This finds the plain `time - now()`, and the run any other.
  bool isCountdown(std::size_t at) {
    const bool isSubtracted = tokens_[at - 1].is("-") && (tokens_[at - 2].isName() || tokens_[at - 2].is("]"));
    const bool endsStatement = tokens_[at + 2].is(")") && tokens_[at + 3].kind == Token::Kind::Keyword;
    return type_.clock == Clock::Internal && !type_.inputs.empty() && isSubtracted && endsStatement &&
           scopes_.isGlobal(at, "now") && !defines("now");
  }

  void checkUse(std::size_t at) {
    const Holds held = holds(at);
    if (held == Holds::Parameters && tokens_[at + 1].is(".")) {
      checkParameter(at, tokens_[at + 2].text);
    } else if (held == Holds::Parameters && tokens_[at + 1].is("[") && isLiteral(at + 2) && tokens_[at + 3].is("]")) {
      checkParameter(at, tokens_[at + 2].content());
    } else if (held == Holds::Bag && tokens_[at + 1].is(":")) {
      checkPortArgument(at + 2, type_.inputs, "input");
    } else if (held == Holds::PortName) {
      checkComparedPort(at);
    } else if (scopes_.isGlobal(at, "emit") && !defines("emit")) {
      checkPortArgument(at, type_.outputs, "output");
    } else if (scopes_.isGlobal(at, "settled") && !defines("settled") &&
               (tokens_[at - 1].is("+") || tokens_[at + 1].is("+"))) {
      reject(at, "a sum loses 'settled', which is no length of time. Let ta return it as it is");
    }
  }

  [[nodiscard]] bool isLiteral(std::size_t at) const {
    return tokens_[at].isText() && tokens_[at].text.find('\\') == std::string_view::npos && !tokens_[at - 1].is("..") &&
           !tokens_[at + 1].is("..");
  }

  void checkParameter(std::size_t at, std::string_view name) {
    std::vector<std::string> names;
    std::ranges::transform(type_.parameters, std::back_inserter(names), &Parameter::name);
    requireName(at, name, names, "parameter");
  }

  void checkPortArgument(std::size_t function, const std::vector<std::string>& ports, const std::string& side) {
    const bool hasBrackets = tokens_[function + 1].is("(");
    const std::size_t at = function + (hasBrackets ? 2 : 1);
    if (isLiteral(at) && (!hasBrackets || tokens_[at + 1].is(",") || tokens_[at + 1].is(")"))) {
      requireName(at, tokens_[at].content(), ports, side + " port");
    }
  }

  void checkComparedPort(std::size_t at) {
    for (const auto& [comparison, text] : {std::pair(at + 1, at + 2), std::pair(at - 1, at - 2)}) {
      const bool isWhole = !tokens_[at - 1].is("..") && !tokens_[at + 1].is("..") && !tokens_[at + 1].is(":");
      if ((tokens_[comparison].is("==") || tokens_[comparison].is("~=")) && isWhole && isLiteral(text)) {
        requireName(text, tokens_[text].content(), type_.inputs, "input port");
      }
    }
  }

  void requireName(std::size_t at, std::string_view name, const std::vector<std::string>& names,
                   const std::string& what) {
    constexpr std::size_t mostListed = 12;
    if (std::ranges::count(names, name) > 0 || !reported_.emplace(what, name).second) {
      return;
    }
    NearestName nearest(name);
    std::string list;
    for (const std::string& known : names) {
      nearest.offer(known);
      list += (list.empty() ? "'" : ", '") + known + "'";
    }
    const bool listHelps = nearest.best().empty() && names.size() <= mostListed;
    const std::string listing = " (the type has " + (list.empty() ? "none" : list) + ")";
    reject(at, "there is no " + what + " '" + std::string(name) + "'" + (listHelps ? listing : nearest.hint()));
  }

  const Type& type_;
  Scopes scopes_;
  const script::Tokens& tokens_;
  /// Where each word stands, as a name or as a text.
  std::map<std::string_view, std::vector<std::size_t>> mentions_;
  std::vector<std::size_t> none_;
  std::map<std::string_view, bool> defined_;
  /// By the places of their declarations.
  std::map<std::size_t, Holds> holders_;
  std::set<std::size_t> reassigned_;
  std::set<std::pair<std::string, std::string_view>> reported_;
  std::vector<ScriptMistake> mistakes_;
};

} // namespace

std::vector<ScriptMistake> reviewScript(const Type& type) { return Review(type).run(); }

} // namespace devs::model
