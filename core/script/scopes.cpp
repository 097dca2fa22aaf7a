#include "script/scopes.h"

#include <algorithm>
#include <utility>

namespace devs::script {

class Scopes::Reader {
public:
  explicit Reader(Scopes& scopes) : scopes_(scopes), tokens_(scopes.tokens_) {}

  void read(std::size_t at) {
    const Token& token = tokens_[at];
    scopes_.uses_[at].function = open_.back().function;
    if (token.isName()) {
      readName(at);
    } else if (token.is("function")) {
      readFunction(at);
    } else if (token.is("local")) {
      std::ranges::copy(declareNames(at + 1), std::back_inserter(visible_));
    } else if (token.is("for")) {
      loopVariables_ = declareNames(at + 1);
    } else if (token.is("do")) {
      open(at);
      std::ranges::copy(std::exchange(loopVariables_, {}), std::back_inserter(visible_));
    } else if (token.is("then") || token.is("repeat") || token.is("(") || token.is("[") || token.is("{")) {
      open(at);
    } else if (token.is("else")) {
      close(at);
      open(at);
    } else if (token.is("end") || token.is("elseif") || token.is("until") || token.is(")") || token.is("]") ||
               token.is("}")) {
      close(at);
    }
  }

private:
  /// A block or a bracket.
  struct Open {
    std::size_t start = nowhere;
    std::size_t function = nowhere;
    std::size_t visibleBefore = 0;
  };

  void open(std::size_t at) { open_.push_back({at, open_.back().function, visible_.size()}); }

  void close(std::size_t at) {
    if (open_.size() == 1) {
      return;
    }
    const Open closed = open_.back();
    open_.pop_back();
    // The condition after `until` still sees the block's variables.
    if (!tokens_[at].is("until")) {
      visible_.resize(closed.visibleBefore);
    }
    scopes_.uses_[closed.start].closer = at;
    if (closed.start == closed.function) {
      std::ranges::lower_bound(scopes_.functions_, closed.start, {}, &Function::start)->end = at;
    }
  }

  std::vector<std::size_t> declareNames(std::size_t at) {
    std::vector<std::size_t> names;
    for (; tokens_[at].isName(); at += 2) {
      names.push_back(at);
      scopes_.uses_[at].declaration = at;
      if (tokens_[at + 1].is("<")) {
        at += 3; // <const>
      }
      if (!tokens_[at + 1].is(",")) {
        break;
      }
    }
    return names;
  }

  void readName(std::size_t at) {
    Use& use = scopes_.uses_[at];
    const Token& innermost = tokens_[open_.back().start];
    use.isInBrackets = innermost.kind == Token::Kind::Symbol;
    use.isVariable = !tokens_.isField(at) && !(innermost.is("{") && tokens_[at + 1].is("="));
    if (use.isVariable && use.declaration == nowhere) {
      const auto hasThisName = [&](std::size_t declaration) { return tokens_[declaration].is(tokens_[at].text); };
      const auto found = std::find_if(visible_.rbegin(), visible_.rend(), hasThisName);
      use.declaration = found == visible_.rend() ? nowhere : *found;
    }
  }

  void readFunction(std::size_t start) {
    Function function{.start = start};
    std::size_t bracket = start + 1;
    for (; tokens_[bracket].isName() || tokens_.isField(bracket + 1); ++bracket) {
      function.name = bracket;
    }
    if (function.name == nowhere && tokens_[start - 1].is("=") && tokens_[start - 2].isName()) {
      function.name = start - 2;
    }
    if (tokens_[start - 1].is("local")) {
      std::ranges::copy(declareNames(start + 1), std::back_inserter(visible_));
    }
    open(start);
    open_.back().function = start;
    function.parameters = declareNames(bracket + 1);
    std::ranges::copy(function.parameters, std::back_inserter(visible_));
    scopes_.functions_.push_back(std::move(function));
  }

  Scopes& scopes_;
  const Tokens& tokens_;
  std::vector<Open> open_{1};
  /// The declarations in scope, innermost last.
  std::vector<std::size_t> visible_;
  std::vector<std::size_t> loopVariables_;
};

Scopes::Scopes(std::string_view source) : tokens_(source), uses_(tokens_.size()) {
  Reader reader(*this);
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    reader.read(at);
  }
}

bool Scopes::isGlobal(std::size_t at, std::string_view name) const {
  return tokens_[at].is(name) && isVariable(at) && declarationOf(at) == nowhere;
}

bool Scopes::mayBeAssigned(std::size_t at) const {
  if (!isVariable(at) || declarationOf(at) == at || uses_[at].isInBrackets) {
    return false;
  }
  return tokens_[at + 1].is("=") || tokens_[at + 1].is(",") ||
         (tokens_[at - 1].is("function") && tokens_[at + 1].is("("));
}

bool Scopes::isAssigned(std::size_t at) const {
  std::size_t last = at;
  while (tokens_[last + 1].is(",") || tokens_[last + 1].is(".")) {
    last += 2;
  }
  return mayBeAssigned(at) && tokens_[last + 1].is("=");
}

std::set<std::string> Scopes::assignedUpvalues() const {
  std::set<std::string> names;
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    const std::size_t declaration = declarationOf(at);
    if (declaration != nowhere && mayBeAssigned(at) && functionAround(declaration) != functionAround(at)) {
      names.emplace(tokens_[at].text);
    }
  }
  return names;
}

} // namespace devs::script
