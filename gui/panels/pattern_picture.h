#pragma once

#include "model/model.h"

#include <QWidget>

namespace devs::gui {

/// Shows who reaches whom along a coupling between arrays, on a few members.
class PatternPicture : public QWidget {
public:
  PatternPicture();

  /// `shape` is the senders'.
  void setCoupling(const model::Coupling& coupling, const ArrayShape& shape);
  /// Members count from 0.
  [[nodiscard]] const std::vector<std::pair<std::uint32_t, std::uint32_t>>& arrows() const { return arrows_; }

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  [[nodiscard]] QPointF placeOf(std::uint32_t member, bool isReceiver) const;

  ArrayShape shape_;
  bool isOneArray_ = false;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> arrows_;
  QString remark_;
};

} // namespace devs::gui
