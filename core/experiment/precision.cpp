#include "experiment/precision.h"

#include <QStringList>

#include <stdexcept>

namespace devs::experiment {

std::vector<Precision> readPrecision(const std::string& text) {
  std::vector<Precision> all;
  for (const QString& item : QString::fromStdString(text).split(',', Qt::SkipEmptyParts)) {
    const QString amount = item.section('=', -1).trimmed();
    const bool isRelative = amount.endsWith('%');
    const double number = amount.chopped(isRelative ? 1 : 0).toDouble();
    const std::string response = item.section('=', 0, -2).trimmed().toStdString();
    if (!(number > 0) || (!all.empty() && response.empty())) {
      throw std::invalid_argument("the precision '" + text + "' must be a half-width such as 0.5 or 2%, or a list " +
                                  "such as cost=0.5, line=2%");
    }
    all.push_back({response, isRelative ? number / 100 : number, isRelative});
  }
  return all;
}

} // namespace devs::experiment
