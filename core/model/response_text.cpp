#include "model/response_text.h"

#include "model/address.h"
#include "script/tokens.h"
#include "sheet/numerals.h"

#include <QRegularExpression>

namespace devs::model {
namespace {

/// One character for each byte, so that positions carry over.
QString bytesAsText(std::string_view text) { return QString::fromLatin1(QByteArrayView(text)); }

/// What follows a word that stands outside quotes. That and the word are taken off `text`.
std::string_view takeAfter(std::string_view& text, std::string_view word) {
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (quote != 0) {
      quote = text[at] == quote ? '\0' : quote;
    } else if (text[at] == '\'' || text[at] == '"' || text[at] == '`') {
      quote = text[at];
    } else if (text.substr(at).starts_with(word)) {
      const std::string_view rest = text.substr(at + word.size());
      text = text.substr(0, at);
      return trimmed(rest);
    }
  }
  return {};
}

} // namespace

ResponseText::ResponseText(std::string_view text) {
  static const QRegularExpression measured(R"(^((sum|mean|min|max)\()?((state|input|output):)?/)");
  static const QRegularExpression beforeClause(
      R"(:(mean|min|max|final|count|integral|increase|rms|sd|sum|rate|share|p[\d.]+)(?= +(where|by) ))");
  const std::size_t sign = text.find('=');
  if (sign != std::string_view::npos && script::isLuaName(trimmed(text.substr(0, sign)))) {
    name = trimmed(text.substr(0, sign));
    text = trimmed(text.substr(sign + 1));
    if (!measured.match(bytesAsText(text)).hasMatch()) {
      formula = text;
      return;
    }
  }
  if (const QRegularExpressionMatch match = beforeClause.match(bytesAsText(text)); match.hasMatch()) {
    std::string_view clauses = text.substr(static_cast<std::size_t>(match.capturedEnd()));
    text.remove_suffix(clauses.size());
    key = takeAfter(clauses, " by ");
    condition =
        key.find(" where ") != std::string_view::npos ? takeAfter(key, " where ") : takeAfter(clauses, " where ");
    among = takeAfter(condition, " among ");
    groups = takeAfter(key, " in ");
  }
  const AddressAndRest parts = splitResponse(text);
  address = parts.address;
  statistic = parts.rest.value_or("");
}

ConstraintText::ConstraintText(std::string_view text) : left(text) {
  // The last, since a response may have a condition of its own.
  const std::size_t at = text.find_last_of("<>");
  if (at != std::string_view::npos) {
    relation = text.substr(at, text.substr(at + 1).starts_with('=') ? 2 : 1);
    left = text.substr(0, at);
    right = text.substr(at + relation.size());
  }
  for (std::string_view* side : {&left, &right}) {
    side->remove_prefix(std::min(side->find_first_not_of(' '), side->size()));
    *side = side->substr(0, side->find_last_not_of(' ') + 1);
  }
}

} // namespace devs::model
