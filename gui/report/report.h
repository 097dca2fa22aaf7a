#pragma once

#include "report/evidence.h"

namespace devs::gui {

class Document;

/// Throws std::invalid_argument unless it ends in ".html" or ".pdf".
void validateReportPath(const QString& path);
/// `evidence` is of the document's model as it is now. On failure it throws, and leaves any file at `path` as it was.
void writeReport(const Document& document, const Evidence& evidence, const QString& path);

} // namespace devs::gui
