#include "plots/figure_saving.h"

#include "document/dialogs.h"
#include "document/saving.h"

#include <QBuffer>

namespace devs::gui {

void saveFigure(Dialogs& dialogs, const QString& suggestedName, Figure figure, QSize page) {
  const QString title = QObject::tr("Save Chart");
  const QString path = dialogs.saveFile(title, suggestedName, QObject::tr("PNG image (*.png);;PDF document (*.pdf)"));
  if (path.isEmpty()) {
    return;
  }
  const bool pdf = path.endsWith(".pdf", Qt::CaseInsensitive);
  if (!pdf && !path.endsWith(".png", Qt::CaseInsensitive)) {
    dialogs.showError(title, QObject::tr("A chart is saved as .png or .pdf, so %1 was not written.").arg(path));
    return;
  }
  ChartView view;
  view.resize(page);
  view.setFigure(std::move(figure), {}, Scheme::Light);
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  if (view.write(bytes, pdf ? ChartView::Format::Pdf : ChartView::Format::Png)) {
    saveBytes(dialogs, title, path, bytes.data());
  } else {
    dialogs.showError(title, QObject::tr("The chart could not be drawn, so %1 was not written.").arg(path));
  }
}

} // namespace devs::gui
