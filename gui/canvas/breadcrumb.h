#pragma once

#include <QWidget>

class QHBoxLayout;

namespace devs::gui {
class Document;
class Focus;
} // namespace devs::gui

namespace devs::gui::canvas {

/// The way from the root to the open level, a button for each step, and how widely that level's type is used.
class Breadcrumb : public QWidget {
public:
  Breadcrumb(Document& document, Focus& focus, QWidget* parent = nullptr);

private:
  struct Step {
    QString title;
    std::string path;

    bool operator==(const Step&) const = default;
  };

  void refresh();
  /// For the open level, if that is a member.
  void addMemberChoice();
  void addStep(const Step& step, bool current);

  Document& document_;
  Focus& focus_;
  QHBoxLayout* row_;
  std::vector<Step> steps_;
  QString usage_;
};

} // namespace devs::gui::canvas
