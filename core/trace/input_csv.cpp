#include "trace/input_csv.h"

#include "model/json.h"
#include "trace/csv.h"
#include "trace/sheet.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace devs::trace {
namespace {

constexpr std::string_view pathColumn = "target_path";
constexpr std::string_view roundColumn = "target_round";
/// Holds "json" where the value is JSON, which is how a journal tells the text "3" from the number.
constexpr std::string_view kindColumn = "value_kind";

Value numberFrom(std::string_view decimal) {
  decimal.remove_prefix(decimal.starts_with('+') ? 1 : 0);
  const char* start = decimal.data();
  const char* end = start + decimal.size();
  std::int64_t integer = 0;
  if (const auto read = std::from_chars(start, end, integer); read.ptr == end && read.ec == std::errc()) {
    return integer;
  }
  double real = 0;
  return std::from_chars(start, end, real).ec == std::errc() ? Value(real) : Value();
}

/// Refuses a cell that would be read as a text, but was probably meant as something else.
void refuseDoubtfulText(const Sheet::Row& row, const std::string& cell) {
  static const std::array<std::pair<QRegularExpression, const char*>, 4> doubts{{
      {QRegularExpression(R"(^[-+]?\d{1,3}(([.,' ])\d{3}(\2\d{3})+|[' ]\d{3})([.,]\d+)?$)"),
       "it may be a text, or a number with thousands separators. Leave those out"},
      {QRegularExpression(R"(^[-+]?\d+([.,]\d+)?\s?%$)", QRegularExpression::UseUnicodePropertiesOption),
       "it may be a text, or a percentage. Format the cell as a number"},
      {QRegularExpression(R"(^#(N/A|[A-Z/0]+[!?]|#+)$)"), "it may be a text, or a spreadsheet's error"},
      {QRegularExpression(R"(^(\{\s*"|\[\s*[-\d"{[]))"), "it starts as JSON does, but is not valid"},
  }};
  const QString text = QString::fromStdString(std::string(trimmed(cell)));
  for (const auto& [pattern, doubt] : doubts) {
    if (pattern.match(text).hasMatch()) {
      Sheet::refuse(row, "'" + text.left(60).toStdString() + "' is ambiguous: " + doubt);
    }
  }
}

class InputReader {
public:
  InputReader(std::string_view bytes, const Network& network)
      : sheet_(bytes, std::array<std::string, 3>{"time", "port", "value"}), network_(network) {
    sheet_.learnDecimalMark(time_);
    commasAreDecimal_ = !sheet_.separatedByCommas() || sheet_.usesDecimalCommas();
    sheet_.learnDecimalMark(value_);
  }

  [[nodiscard]] std::vector<Input> read() const {
    std::vector<Input> inputs;
    inputs.reserve(sheet_.rows().size());
    for (const Sheet::Row& row : sheet_.rows()) {
      inputs.push_back({{timeOf(row), roundOf(row)}, portOf(row), valueOf(row)});
    }
    return inputs;
  }

private:
  /// The apostrophe that kept a spreadsheet from reading a name as a formula is not part of it.
  [[nodiscard]] std::optional<Endpoint> findInput(ComponentId component, std::string_view name) const {
    for (const std::string_view spelling : {name, trimmed(name), name.substr(name.starts_with('\'') ? 1 : 0)}) {
      if (const auto port = network_.findPort(component, Side::Input, spelling)) {
        return port;
      }
    }
    // Spreadsheets capitalise what is typed, so letter case counts only where it tells two inputs apart.
    const auto& inputs = network_.ports(component).inputs;
    const std::string folded = lowerCase(trimmed(name));
    if (std::ranges::count(inputs, folded, lowerCase) == 1) {
      return network_.findPort(component, Side::Input, *std::ranges::find(inputs, folded, lowerCase));
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string optionalCell(const Sheet::Row& row, std::optional<std::size_t> column) const {
    return column && *column < row.cells.size() ? row.cells[*column] : std::string();
  }

  [[nodiscard]] Ticks timeOf(const Sheet::Row& row) const {
    const auto decimal = sheet_.decimal(row, time_);
    const auto time = decimal ? network_.resolution().parse(*decimal) : std::nullopt;
    const std::string quoted = "the time '" + sheet_.cell(row, time_) + "'";
    if (!time) {
      Sheet::refuse(row, quoted + (decimal ? " is negative" : " is not a number"));
    }
    if (*time >= tooFar) {
      Sheet::refuse(row, quoted + " is beyond the last tick. Choose a coarser resolution");
    }
    return *time;
  }

  [[nodiscard]] std::uint32_t roundOf(const Sheet::Row& row) const {
    const std::string cell = optionalCell(row, round_);
    std::uint32_t round = 1;
    const auto read = std::from_chars(cell.data(), cell.data() + cell.size(), round);
    if (!cell.empty() && (read.ec != std::errc() || read.ptr != cell.data() + cell.size() || round == 0)) {
      Sheet::refuse(row, "the round '" + cell + "' is not a whole number from 1");
    }
    return round;
  }

  [[nodiscard]] Endpoint portOf(const Sheet::Row& row) const {
    const std::string path = optionalCell(row, path_);
    const auto component = path.empty() ? rootComponent : network_.find(path);
    if (!component) {
      Sheet::refuse(row, "there is no component '" + path + "'");
    }
    const std::string& name = sheet_.cell(row, port_);
    if (const auto port = findInput(*component, name)) {
      return *port;
    }
    std::string inputs;
    for (const std::string& input : network_.ports(*component).inputs) {
      inputs += (inputs.empty() ? "" : ", ") + input;
    }
    Sheet::refuse(row, "'" + name + "' is not an input of " + (path.empty() ? "the root" : path) + ", which has " +
                           (inputs.empty() ? "none" : inputs));
  }

  [[nodiscard]] Value valueOf(const Sheet::Row& row) const {
    const std::string& cell = sheet_.cell(row, value_);
    if (optionalCell(row, kind_) == "json") {
      const Value wrapped = model::readCell("[" + cell + "]");
      if (!wrapped.isList() || wrapped.items().size() != 1) {
        Sheet::refuse(row, "the value is marked as JSON, but is not");
      }
      return wrapped.items()[0];
    }
    if (const auto decimal = sheet_.decimal(row, value_)) {
      if (cell.find(',') != std::string::npos && cell.find('.') == std::string::npos && !commasAreDecimal_) {
        Sheet::refuse(row, "'" + cell +
                               "' is ambiguous: it may be a text, or a number with a decimal comma. "
                               "Write numbers with a decimal point, or separate the cells with semicolons");
      }
      Value number = numberFrom(*decimal);
      if (number.isNone()) {
        Sheet::refuse(row, "the number '" + cell + "' is out of range");
      }
      return number;
    }
    if (const std::string word = lowerCase(trimmed(cell)); word == "true" || word == "false") {
      return word == "true";
    }
    Value read = model::readCell(trimmed(cell));
    if (!read.isText()) {
      return read;
    }
    refuseDoubtfulText(row, cell);
    return cell;
  }

  Sheet sheet_;
  const Network& network_;
  std::size_t time_ = *sheet_.column("time");
  std::size_t port_ = *sheet_.column("port");
  std::size_t value_ = *sheet_.column("value");
  std::optional<std::size_t> path_ = sheet_.column(pathColumn);
  std::optional<std::size_t> round_ = sheet_.column(roundColumn);
  std::optional<std::size_t> kind_ = sheet_.column(kindColumn);
  bool commasAreDecimal_ = false;
};

/// Unlike a trace, it keeps 2.0 apart from 2, as a script can.
std::string exactJson(const Value& value) {
  std::string json;
  if (value.isList()) {
    for (const Value& item : value.items()) {
      json += (json.empty() ? "" : ",") + exactJson(item);
    }
    return "[" + json + "]";
  }
  if (value.isRecord()) {
    for (const Field& field : value.fields()) {
      json += (json.empty() ? "" : ",") + toJson(field.name) + ":" + exactJson(field.value);
    }
    return "{" + json + "}";
  }
  json = toJson(value);
  const bool looksWhole = json.find_first_not_of("-0123456789") == std::string::npos;
  return value.kind() == Value::Kind::Real && looksWhole ? json + ".0" : json;
}

} // namespace

std::vector<Input> readInputs(std::string_view bytes, const Network& network) {
  return InputReader(bytes, network).read();
}

std::string writeInputs(std::span<const Input> inputs, const Network& network) {
  std::string bytes;
  CsvWriter writer([&](std::string_view piece) { bytes += piece; });
  for (const std::string_view column :
       std::array<std::string_view, 6>{"time", "port", "value", pathColumn, roundColumn, kindColumn}) {
    writer.text(column);
  }
  writer.endRow();
  for (const Input& input : inputs) {
    writer.decimal(network.resolution().format(input.moment.time));
    writer.text(network.portName(input.port));
    const bool isNumber = input.value.isNumber();
    if (isNumber) {
      writer.decimal(std::isfinite(input.value.number()) ? exactJson(input.value) : toText(input.value));
    } else {
      writer.text(exactJson(input.value));
    }
    writer.text(network.path(input.port.component));
    writer.value(input.moment.round);
    writer.text(isNumber ? "" : "json");
    writer.endRow();
  }
  writer.flush();
  return bytes;
}

Value readTable(std::string_view bytes, std::span<const std::string> columns) {
  Sheet sheet(bytes, columns);
  for (const std::string& name : columns) {
    sheet.learnDecimalMark(*sheet.column(name));
  }
  std::vector<Value> table;
  for (const Sheet::Row& row : sheet.rows()) {
    std::vector<Value> numbers;
    for (const std::string& name : columns) {
      const auto decimal = sheet.decimal(row, *sheet.column(name));
      numbers.push_back(decimal ? numberFrom(*decimal) : Value());
      if (numbers.back().isNone()) {
        Sheet::refuse(row, "the " + name + " '" + sheet.cell(row, *sheet.column(name)) + "' is not a number");
      }
    }
    table.push_back(Value::list(std::move(numbers)));
  }
  return Value::list(std::move(table));
}

} // namespace devs::trace
