#include "trace/input_csv.h"

#include "model/json.h"
#include "sheet/doubtful_cells.h"
#include "sheet/sheet.h"
#include "trace/journal.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

namespace devs::trace {
namespace {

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
    for (const CsvRow& row : sheet_.rows()) {
      inputs.push_back({{timeOf(row), roundOf(row)}, portOf(row), valueOf(row)});
    }
    validateNoneIsMissing(inputs);
    return inputs;
  }

  void remarkOnUnreadColumns(std::vector<std::string>& remarks) const {
    std::vector<std::string> unread = sheet_.filledColumns();
    std::erase_if(unread, [](const std::string& name) { return std::ranges::count(journalColumns, name) > 0; });
    std::string names;
    for (const std::string& name : unread) {
      names += (names.empty() ? "'" : ", '") + name + "'";
    }
    if (!unread.empty()) {
      remarks.push_back(std::string("nothing reads the ") + (unread.size() == 1 ? "column " : "columns ") + names +
                        ". To send more than one thing, make the value a record, such as {" + toJson(unread.front()) +
                        ": 1}");
    }
  }

private:
  /// Among texts, "NA" may be North America. A journal says what each value is.
  void validateNoneIsMissing(std::span<const Input> inputs) const {
    const auto isMeasured = [](const Value& value) {
      return !value.isText() && !std::isnan(levelOf(value).value_or(0));
    };
    std::set<Endpoint> measuredPorts;
    for (const Input& input : inputs) {
      if (isMeasured(input.value)) {
        measuredPorts.insert(input.port);
      }
    }
    for (std::size_t index = 0; index < inputs.size() && !kind_; ++index) {
      const CsvRow& row = sheet_.rows()[index];
      const std::string& cell = sheet_.cell(row, value_);
      if (!isMeasured(inputs[index].value) && measuredPorts.contains(inputs[index].port) && meansMissing(cell)) {
        row.reject((cell.empty() ? "the value is empty" : "the value '" + cell + "' stands for a missing one") +
                   ", and the others for '" + network_.portName(inputs[index].port) +
                   "' are no texts. Give it a value, or delete the row");
      }
    }
  }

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

  [[nodiscard]] std::string optionalCell(const CsvRow& row, std::optional<std::size_t> column) const {
    return column && *column < row.cells.size() ? row.cells[*column] : std::string();
  }

  [[nodiscard]] Ticks timeOf(const CsvRow& row) const {
    const Numeral numeral = sheet_.numeral(row, time_);
    const auto time = numeral.isNumber() ? network_.resolution().parse(numeral.decimal()) : std::nullopt;
    const std::string quoted = "the time '" + sheet_.cell(row, time_) + "'";
    if (!time) {
      row.reject(quoted + (numeral.isNumber() ? " is negative" : " is not a number"));
    }
    if (*time >= tooFar) {
      row.reject(quoted + " is beyond the last tick. Choose a coarser resolution");
    }
    return *time;
  }

  [[nodiscard]] std::uint32_t roundOf(const CsvRow& row) const {
    const std::string cell = optionalCell(row, round_);
    std::uint32_t round = 1;
    const auto read = std::from_chars(cell.data(), cell.data() + cell.size(), round);
    if (!cell.empty() && (read.ec != std::errc() || read.ptr != cell.data() + cell.size() || round == 0)) {
      row.reject("the round '" + cell + "' is not a whole number from 1");
    }
    return round;
  }

  [[nodiscard]] Endpoint portOf(const CsvRow& row) const {
    const std::string path = optionalCell(row, path_);
    const auto component = path.empty() ? rootComponent : network_.find(path);
    if (!component) {
      row.reject("there is no component '" + path + "'");
    }
    const std::string& name = sheet_.cell(row, port_);
    if (const auto port = findInput(*component, name)) {
      return *port;
    }
    std::string inputs;
    for (const std::string& input : network_.ports(*component).inputs) {
      inputs += (inputs.empty() ? "" : ", ") + input;
    }
    row.reject("'" + name + "' is not an input of " + (path.empty() ? "the root" : path) + ", which has " +
               (inputs.empty() ? "none" : inputs));
  }

  [[nodiscard]] Value valueOf(const CsvRow& row) const {
    const std::string& cell = sheet_.cell(row, value_);
    if (optionalCell(row, kind_) == "json") {
      std::optional<Value> value = model::readJsonValue(cell);
      if (!value) {
        row.reject("the value is marked as JSON, but is not");
      }
      return std::move(*value);
    }
    if (const Numeral numeral = sheet_.numeral(row, value_); numeral.isNumber()) {
      if (cell.find(',') != std::string::npos && cell.find('.') == std::string::npos && !commasAreDecimal_) {
        row.reject("'" + cell +
                   "' is ambiguous: it may be a text, or a number with a decimal comma. "
                   "Write numbers with a decimal point, or separate the cells with semicolons");
      }
      Value number = numeral.value();
      if (number.isNone()) {
        row.reject("the number '" + cell + "' is out of range");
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
    validateText(row, cell);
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

} // namespace

std::vector<Input> readInputs(std::string_view bytes, const Network& network, std::vector<std::string>* remarks) {
  const InputReader reader(bytes, network);
  if (remarks != nullptr) {
    reader.remarkOnUnreadColumns(*remarks);
  }
  return reader.read();
}

} // namespace devs::trace
