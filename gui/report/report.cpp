#include "report/report.h"

#include "canvas/export.h"
#include "document/document.h"
#include "editing/types.h"
#include "experiment/response_figure.h"
#include "files/files.h"
#include "model/json.h"
#include "parameters/value_text.h"
#include "report/html_page.h"

#include <QCoreApplication>
#include <QFileInfo>

namespace devs::gui {
namespace {

constexpr std::size_t mostTableRows = 300;
constexpr std::size_t mostPictures = 12;

QString reportText(const std::string& text) { return QString::fromStdString(text); }

/// For a reader who knows no JSON.
QString plainValue(const Value& value) {
  if (const Value* table = value.find("csv"); table != nullptr && table->isList()) {
    return QObject::tr("a table of %1 lines").arg(table->items().size());
  }
  if (const Value* expression = value.find("expression"); expression != nullptr || value.isText()) {
    const QString text = reportText(toText(expression != nullptr ? *expression : value));
    return text.mid(text.startsWith('=') ? 1 : 0);
  }
  QStringList parts;
  if (value.isList()) {
    std::ranges::transform(value.items(), std::back_inserter(parts), plainValue);
    return parts.join(std::ranges::any_of(value.items(), &Value::isList) ? "; " : ", ");
  }
  if (!value.isRecord() || value.find("distribution") != nullptr || value.find("attribute") != nullptr) {
    return formatForTyping(value);
  }
  for (const Field& field : value.fields()) {
    parts << reportText(field.name) + ": " + plainValue(field.value);
  }
  return parts.join("; ");
}

QString shortValue(const Value& value) {
  constexpr qsizetype longest = 600;
  const QString text = plainValue(value);
  return text.size() > longest ? text.left(longest) + QStringLiteral("…") : text;
}

class ReportWriter {
  Q_DECLARE_TR_FUNCTIONS(ReportWriter)

public:
  ReportWriter(const Document& document, HtmlPage& page) : document_(document), model_(document.model()), page_(page) {}

  void write(const Evidence& evidence) {
    page_.addHeading(1, reportText(model_.root));
    page_.addParagraph(reportText(typeNamed(model_, model_.root).description));
    std::ranges::for_each(evidence.records, std::bind_front(&ReportWriter::addRecord, this));
    if (!evidence.plots.empty()) {
      page_.addHeading(2, tr("One run"));
      page_.addParagraph(tr("With the model's own parameters, and the random numbers of its first replication."),
                         "aside");
      std::ranges::for_each(evidence.plots, std::bind_front(&ReportWriter::addChart, this));
    }
    addModel();
    addRecipe(evidence);
  }

private:
  void addChart(const Figure& figure) {
    if (!figure.message.isEmpty()) {
      page_.addParagraph(figure.title + ": " + figure.message, "aside");
      return;
    }
    PrintSize size = reportChartSize;
    const std::size_t extraRows = figure.lanes.size() + figure.legend.size() / 2;
    size.millimetres.rheight() += 5 * static_cast<double>(extraRows) + (figure.picture ? 50 : 0);
    page_.addPicture(figure.title, [&](const QString& path) { printFigure(std::array{panelOf(figure)}, size, path); });
  }

  void addRecord(const experiment::Record& record) {
    const experiment::Results& results = *record.results;
    const experiment::Design& design = results.design();
    const std::array titles{tr("Results"), tr("The best choice"), tr("Over time")};
    page_.addHeading(2, titles.at(static_cast<std::size_t>(record.task)));
    if (design.goal) {
      QString aim =
          (design.goal->maximises ? tr("The aim is the highest mean of %1") : tr("The aim is the lowest mean of %1"))
              .arg(reportText(design.goal->objective));
      for (const experiment::Goal::Constraint& constraint : design.goal->constraints) {
        aim += (&constraint == design.goal->constraints.data() ? tr(", subject to ") : tr(" and ")) +
               reportText(constraint.text);
      }
      page_.addParagraph(aim + '.');
    }
    for (const std::string& line : results.conclusion->lines) {
      const bool isChoice = design.goal && &line == results.conclusion->lines.data() && !results.conclusion->isFailure;
      page_.addParagraph(reportText(line), isChoice ? "lead" : "");
    }
    addDoubts(results);
    if (!design.overTime.empty()) {
      page_.addParagraph(tr("The mean of %1 replications, with its 95% band.").arg(design.replications), "aside");
      addChart(findingsFigure({record.results}, 0, 0));
      addChart(findingsFigure({record.results}, 1, 0));
    } else if (design.scenarioCount() == 1) {
      addMeans(results);
    } else if (design.scenarioCount() > 1) {
      addComparisons(record);
    }
  }

  void addDoubts(const experiment::Results& results) {
    constexpr std::size_t mostLines = 10;
    for (const std::vector<std::string>& lines : {results.failures(), results.warnings(), results.remarks()}) {
      for (const std::string& line : std::span(lines).first(std::min(lines.size(), mostLines))) {
        page_.addParagraph(tr("Note: %1.").arg(reportText(line)), "warning");
      }
    }
  }

  void addMeans(const experiment::Results& results) {
    QList<QStringList> rows{{tr("Response"), tr("Mean"), tr("95% interval"), tr("Runs")}};
    for (std::size_t response = 0; response < results.design().shownResponses(); ++response) {
      const experiment::Estimate estimate = results.estimate(0, response);
      rows.append({reportText(results.design().responses[response]), meanText(estimate), intervalText(estimate),
                   QString::number(estimate.n)});
    }
    addTable(rows);
  }

  void addComparisons(const experiment::Record& record) {
    const experiment::Results& results = *record.results;
    const experiment::Design& design = results.design();
    page_.addParagraph(tr("A difference is from the first row, run by run with the same random "
                          "numbers. Where its interval leaves out 0, the two differ."),
                       "aside");
    for (std::size_t response = 0; response < design.shownResponses(); ++response) {
      page_.addHeading(3, reportText(design.responses[response]));
      QList<QStringList> rows(1);
      std::ranges::transform(design.sweeps, std::back_inserter(rows[0]), reportText, &experiment::Sweep::name);
      rows[0] << tr("Mean") << tr("95% interval") << tr("Difference") << tr("Its interval") << tr("Runs");
      for (std::size_t scenario = 0; scenario < design.scenarioCount(); ++scenario) {
        QStringList& row = rows.emplaceBack();
        std::ranges::transform(design.settings(scenario), std::back_inserter(row), shortValue,
                               &model::Parameter::value);
        const experiment::Estimate mean = results.estimate(scenario, response);
        const experiment::Estimate difference = results.difference(scenario, 0, response);
        row << meanText(mean) << intervalText(mean) << (scenario > 0 ? meanText(difference) : "")
            << (scenario > 0 ? intervalText(difference) : "") << QString::number(mean.n);
      }
      addTable(rows);
      if (response < mostPictures && !design.goal) {
        addChart(findingsFigure({record.results}, response, 0));
      }
    }
  }

  void addTable(QList<QStringList> rows) {
    const qsizetype beyond = rows.size() - 1 - static_cast<qsizetype>(mostTableRows);
    rows.resize(rows.size() - std::max<qsizetype>(beyond, 0));
    if (rows.size() > 1) {
      page_.addTable(rows);
    }
    page_.addParagraph(beyond > 0 ? tr("Rows left out: %1.").arg(beyond) : QString(), "aside");
  }

  void addModel() {
    page_.addHeading(2, tr("The model"));
    std::vector<const model::Type*> types = typesWithin(model_, {&model_.root, 1});
    std::ranges::stable_partition(types, [&](const model::Type* type) { return type->name == model_.root; });
    for (std::size_t pictures = 0; const model::Type* type : types) {
      QList<QStringList> rows{{tr("Of"), tr("Parameter"), tr("Value")}};
      for (const model::Parameter& parameter : type->parameters) {
        rows.append(
            {rows.size() == 1 ? reportText(type->name) : "", reportText(parameter.name), shortValue(parameter.value)});
      }
      for (const model::Component& component : type->components) {
        for (const model::Parameter& parameter : component.parameters) {
          rows.append({&parameter == component.parameters.data() ? reportText(component.name) : "",
                       reportText(parameter.name), shortValue(parameter.value)});
        }
      }
      if (type->name != model_.root && (rows.size() > 1 || !type->script)) {
        page_.addHeading(3, reportText(type->name));
        page_.addParagraph(reportText(type->description));
      }
      if (!type->script && pictures++ < mostPictures) {
        page_.addPicture(tr("The diagram of %1").arg(reportText(type->name)),
                         [&](const QString& path) { exportDiagram(document_, type->name, path); });
      }
      addTable(rows);
    }
  }

  void addRecipe(const Evidence& evidence) {
    const model::Simulation& simulation = model_.simulation;
    const model::Experiment& setup = model_.experiment;
    page_.addHeading(2, tr("To reproduce this"));
    QList<QStringList> rows{{tr("Setting"), tr("Value")},
                            {tr("Program"), "DEVS Studio " + QCoreApplication::applicationVersion()},
                            {tr("Model"), document_.filePath().isEmpty() || document_.isModified()
                                              ? tr("%1, with edits that were not saved").arg(document_.baseName())
                                              : QFileInfo(document_.filePath()).fileName()},
                            {tr("Seed"), QString::number(simulation.seed.value_or(1))},
                            {tr("End time"), simulation.until ? shortValue(*simulation.until) : tr("none")},
                            {tr("Warm-up"), shortValue(setup.warmup.value_or(simulation.warmup.value_or(0)))}};
    if (!simulation.unit.empty()) {
      rows.append({tr("Unit of time"), reportText(simulation.unit)});
    }
    const auto addAll = [&](const QString& label, const std::vector<std::string>& texts) {
      std::ranges::for_each(texts, [&](const std::string& text) { rows.append({label, reportText(text)}); });
    };
    addAll(tr("Response"), setup.responses);
    addAll(tr("Sweep"), setup.sweeps);
    addAll(tr("Precision"), std::vector(setup.precision.empty() ? 0 : 1, setup.precision));
    addAll(tr("Varied"), setup.optimisation.factors);
    for (const model::Scenario& scenario : setup.scenarios) {
      QStringList settings;
      std::ranges::for_each(scenario.settings, [&](const model::Parameter& each) {
        settings << reportText(each.name) + '=' + shortValue(each.value);
      });
      rows.append({tr("Scenario"), reportText(scenario.name) + ": " + settings.join(", ")});
    }
    addTable(rows);
    page_.addParagraph(
        evidence.records.empty()
            ? QString()
            : tr("The set-up is saved in the model, and devs-studio MODEL --report FILE gives the same numbers."),
        "aside");
  }

  const Document& document_;
  const model::Model& model_;
  HtmlPage& page_;
};

} // namespace

void validateReportPath(const QString& path) {
  if (!QStringList{"html", "htm", "pdf"}.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive)) {
    throw std::invalid_argument("The name of a report must end in .html or .pdf.");
  }
}

void writeReport(const Document& document, const Evidence& evidence, const QString& path) {
  validateReportPath(path);
  const bool isPdf = path.endsWith(".pdf", Qt::CaseInsensitive);
  HtmlPage page(reportText(document.model().root), isPdf ? HtmlPage::Medium::Paper : HtmlPage::Medium::Screen);
  ReportWriter(document, page).write(evidence);
  files::replaceFile(path, page.bytes());
}

} // namespace devs::gui
