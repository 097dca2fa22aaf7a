#include "plots/figure_dialog.h"

#include "document/dialogs.h"

#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QSettings>

namespace devs::gui {
namespace {

/// It starts as it was last used.
QDoubleSpinBox* makeSizeField(const QString& name, const QString& unit, Range range, double usual) {
  auto* field = new QDoubleSpinBox;
  field->setObjectName(name);
  field->setDecimals(1);
  field->setRange(range.from, range.to);
  field->setSuffix(unit);
  field->setKeyboardTracking(false);
  field->setValue(QSettings().value("figures/" + name, usual).toDouble());
  return field;
}

} // namespace

FigureDialog::FigureDialog(Dialogs& dialogs, QString suggestedName, std::vector<Panel> panels,
                           std::optional<std::size_t> chosen, QWidget* parent)
    : QDialog(parent), dialogs_(dialogs), suggestedName_(std::move(suggestedName)), panels_(std::move(panels)),
      list_(new QListWidget), width_(makeSizeField("figureWidth", " mm", {20, 1200}, PrintSize().millimetres.width())),
      height_(makeSizeField("figureHeight", " mm", {10, 1200}, PrintSize().millimetres.height())),
      font_(makeSizeField("figureFont", " pt", {4, 72}, PrintSize().fontPoints)), preview_(new QLabel),
      save_(new QPushButton(tr("Save…"))) {
  setObjectName("figureDialog");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Export Figure"));
  const bool anyIsOverTime = std::ranges::any_of(panels_, &Panel::isOverTime);
  for (std::size_t index = 0; index < panels_.size(); ++index) {
    const bool isUsual = anyIsOverTime ? panels_[index].isOverTime : index == 0;
    (new QListWidgetItem(panels_[index].name, list_))
        ->setCheckState((chosen ? index == chosen : isUsual) ? Qt::Checked : Qt::Unchecked);
  }
  list_->setObjectName("figureCharts");
  list_->setAccessibleName(tr("Charts"));
  list_->setMaximumWidth(220);
  preview_->setObjectName("figurePreview");
  preview_->setTextFormat(Qt::PlainText);
  preview_->setFixedSize(520, 420);
  preview_->setAlignment(Qt::AlignCenter);
  preview_->setWordWrap(true);
  save_->setObjectName("saveFigure");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(save_, QDialogButtonBox::AcceptRole);

  auto* form = new QFormLayout;
  form->addRow(list_);
  form->addRow(tr("&Width"), width_);
  form->addRow(tr("&Height"), height_);
  form->addRow(tr("&Type size"), font_);
  auto* grid = new QGridLayout(this);
  grid->setSizeConstraint(QLayout::SetFixedSize);
  grid->addLayout(form, 0, 0);
  grid->addWidget(preview_, 0, 1);
  grid->addWidget(buttons, 1, 0, 1, 2);

  connect(list_, &QListWidget::itemChanged, this, &FigureDialog::showPreview);
  for (const QDoubleSpinBox* field : {width_, height_, font_}) {
    connect(field, &QDoubleSpinBox::valueChanged, this, &FigureDialog::showPreview);
  }
  connect(buttons, &QDialogButtonBox::accepted, this, &FigureDialog::save);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  showPreview();
}

std::vector<Panel> FigureDialog::tickedPanels() const {
  std::vector<Panel> ticked;
  for (int row = 0; row < list_->count(); ++row) {
    if (list_->item(row)->checkState() == Qt::Checked) {
      ticked.push_back(panels_[row]);
    }
  }
  return ticked;
}

PrintSize FigureDialog::printSize() const { return {{width_->value(), height_->value()}, font_->value()}; }

void FigureDialog::showPreview() {
  try {
    QPixmap picture =
        QPixmap::fromImage(previewFigure(tickedPanels(), printSize(), preview_->size() * devicePixelRatioF()));
    picture.setDevicePixelRatio(devicePixelRatioF());
    preview_->setPixmap(picture);
    save_->setEnabled(true);
  } catch (const std::invalid_argument& problem) {
    preview_->setText(problem.what());
    save_->setEnabled(false);
  }
}

void FigureDialog::save() {
  const QString path =
      dialogs_.saveFile(windowTitle(), suggestedName_ + ".pdf", "PDF (*.pdf);;SVG (*.svg);;PNG (*.png)");
  if (path.isEmpty()) {
    return;
  }
  try {
    printFigure(tickedPanels(), printSize(), path);
  } catch (const std::exception& error) {
    dialogs_.showError(windowTitle(), error.what());
    return;
  }
  for (const QDoubleSpinBox* field : {width_, height_, font_}) {
    QSettings().setValue("figures/" + field->objectName(), field->value());
  }
  accept();
}

} // namespace devs::gui
