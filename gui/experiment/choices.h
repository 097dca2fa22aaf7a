#pragma once

#include <QObject>

#include <memory>
#include <string>
#include <vector>

namespace devs::gui {

class Channel;
class Document;

/// Something of a component that an experiment can vary or measure.
struct Choice {
  /// The component's path, or empty for a parameter of the root.
  std::string path;
  std::string name;
  /// A whole sweep as it is saved, or a response without its statistic.
  std::string entry;
  bool isPort = false;
  /// One of a block's results, whose entry is complete.
  bool isResult = false;
};

/// Only this many components are offered, those nearest the root first. Any other can be typed.
inline constexpr std::size_t mostOfferedComponents = 100;

/// The parameters that are no factors yet, each swept over its present value. A distribution gives its arguments.
std::vector<Choice> factorChoices(const Document& document, const std::vector<std::string>& factors);

/// Finds state variables, outputs and their fields, by a short run in the background: scripts declare none of them.
class ResponseFinder : public QObject {
  Q_OBJECT

public:
  explicit ResponseFinder(Document& document, QObject* parent);
  ~ResponseFinder() override;

  /// Starts a search, unless one has been started since the model last changed.
  void search();
  [[nodiscard]] const std::vector<Choice>& choices() const { return choices_; }
  /// Why there are no choices.
  [[nodiscard]] const QString& remark() const { return remark_; }

Q_SIGNALS:
  void found();

private:
  void forget();

  Document& document_;
  std::shared_ptr<Channel> channel_;
  std::vector<Choice> choices_;
  QString remark_;
};

} // namespace devs::gui
