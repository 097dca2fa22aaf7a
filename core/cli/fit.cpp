#include "fitting/fit.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/output.h"
#include "fitting/rates.h"
#include "sheet/csv_rows.h"

namespace devs::cli {
namespace {

void writeFits(const fitting::Fits& fits, trace::CsvWriter& csv) {
  for (const char* column : {"family", "distribution", "n", "log_likelihood", "aic", "ks_distance", "chi_square_p"}) {
    csv.text(column);
  }
  csv.endRow();
  for (const fitting::Fit& fit : fits.ranked) {
    csv.text(fit.law.family);
    csv.text(fit.text());
    for (const double number : {fits.sample.size, fit.logLikelihood, fit.aic, fit.distance}) {
      csv.value(number);
    }
    csv.value(fit.pValue ? Value(*fit.pValue) : Value());
    csv.endRow();
  }
}

void writeRates(const Value& rows, trace::CsvWriter& csv) {
  csv.text("time");
  csv.text("rate");
  csv.endRow();
  for (const Value& row : rows.items()) {
    csv.value(row.items()[0]);
    csv.value(row.items()[1]);
    csv.endRow();
  }
}

fitting::DataTable::Reading readingOf(const Arguments& call) {
  try {
    if (call.has("rates") && call.text("rates") != "day" && call.text("rates") != "week") {
      throw std::invalid_argument("--rates takes day or week");
    }
    return {.column = call.text("column"),
            .secondsPerUnit = Calendar(call.has("unit") ? call.text("unit") : "minute", "").secondsPerUnit(),
            .areEvents = call.has("gaps") || call.has("durations") ? std::optional(call.has("gaps")) : std::nullopt,
            .dateOrder = TableFormat::read(Value::record({{"dates", call.text("dates")}})).dateOrder};
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
}

} // namespace

int fitCommand(const QStringList& arguments) {
  Arguments call("Fits distributions to a column by maximum likelihood, and ranks them by AIC.");
  call.addOperand("DATA", "A CSV file.");
  call.add("column", "Of numbers, or of timestamps, whose gaps are fitted. It is needed if there are several.", "NAME");
  call.add("gaps", "The cells are times of events: fit the gaps between them.");
  call.add("durations", "Cells such as 0:05:30 are durations, even if they rise.");
  call.add("rates", "In place of fits, give a Source's rates for each hour of the day or the week.", "day|week");
  call.add("unit", "The model's unit of time, for timestamps and for durations such as 0:05:30. Default: minute.",
           "UNIT");
  call.add("dates", "day-first or month-first, where the file leaves that open.", "ORDER");
  call.add("out", "Default: standard output.", "CSV");
  call.add("semicolons", "Write CSV with semicolons and decimal commas.");
  call.parse(arguments);
  if (call.operands().size() != 1) {
    throw UsageError("one DATA file is needed");
  }
  const std::string path = call.operands().front();
  const std::string out = call.has("out") ? call.text("out") : "-";
  call.checkOutputs({"out"}, {path});
  const fitting::DataTable::Reading reading = readingOf(call);
  const std::string bytes = loadBytes(path);
  try {
    const fitting::Measurements data = fitting::DataTable(bytes).read(reading);
    std::ranges::for_each(data.remarks, std::bind_front(warn, path));
    if (call.has("rates")) {
      using Cycle = fitting::HourlyRates::Cycle;
      const Cycle cycle = call.text("rates") == "week" ? Cycle::Week : Cycle::Day;
      if (data.instants.empty() || (cycle == Cycle::Week && !data.hasDates)) {
        throw std::invalid_argument("rates by hour need a column of clock times, and for a week their dates");
      }
      const fitting::HourlyRates rates(data.instants, cycle);
      if (!rates.coversEveryHour()) {
        warn(path,
             "the log does not span a whole " + call.text("rates") + ". The hours before and after it get the rate 0");
      }
      const Value rows = rates.rows(reading.secondsPerUnit);
      writeResults(out, true, call.csvStyle(), [&](trace::CsvWriter& csv) { writeRates(rows, csv); });
      return 0;
    }
    const fitting::Fits fits(data);
    if (data.isOfClock && !call.has("unit")) {
      printError("The values are in minutes. --unit chooses another unit.");
    }
    writeResults(out, true, call.csvStyle(), [&](trace::CsvWriter& csv) { writeFits(fits, csv); });
    std::ranges::for_each(fits.warnings, std::bind_front(warn, path));
  } catch (const CsvError& error) {
    throw std::runtime_error(path + ": " + error.what());
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
  return 0;
}

} // namespace devs::cli
