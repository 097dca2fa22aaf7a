#include "theme/shortening.h"
#include "theme/theme.h"

#include <QLineEdit>
#include <QTableWidget>
#include <QTest>

using namespace devs::gui;

class ShorteningTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aNumberIsRoundedOrLeftOutAtAnyWidth() {
    const QFontMetricsF metrics{QFont()};
    for (const double number : {-8.24058123e-05, 123456789.25, 0.000999961234, 1e-290 / 3, 100000000.0, 12345.0}) {
      const QString text = QString::number(number, 'g', 16);
      for (int width = 0; width < 200; ++width) {
        const QString shown = shortenToFit(metrics, text, width);
        const bool isTrue = std::abs(shown.toDouble() / number - 1) < 0.05;
        QVERIFY2(isTrue || shown.isEmpty() || shown == "…", qPrintable(text + " as " + shown));
        QVERIFY(metrics.horizontalAdvance(shown) <= width);
      }
    }
    QCOMPARE(shortenToFit(metrics, "-8.24058e-05", metrics.horizontalAdvance("-8.24e-05")), "-8.24e-05");
  }

  void theNewValueOutlastsTheOld() {
    const QFontMetricsF metrics{QFont()};
    QCOMPARE(shortenToFit(metrics, "waiting for a reply → idle", metrics.horizontalAdvance("… → idle ")), "… → idle");
    QCOMPARE(shortenToFit(metrics, "0.33333333333 → 0.66666666667", metrics.horizontalAdvance("0.333 → 0.667")),
             "0.333 → 0.667");
    QCOMPARE(shortenTo("[1, 2.5e-07, 3]", 9), "[1, …");
  }

  void aFieldShowsAllOfItsNumber() {
    QLineEdit field;
    widenWithText(field, "000");
    field.setText("100000000000");
    QCOMPARE_GT(field.width(), field.fontMetrics().horizontalAdvance(field.text()));
  }

  void openingAndLeavingACellChangesNothing() {
    Theme::instance().apply(Theme::Choice::Light);
    const QString text = QString("1.5, ").repeated(20'000) + "\nend";
    QTableWidget table(1, 2);
    table.setItem(0, 0, new QTableWidgetItem(text));
    table.show();
    table.setCurrentCell(0, 0);
    table.editItem(table.item(0, 0));
    QCOMPARE(table.findChild<QLineEdit*>()->text().size(), text.size());
    table.setCurrentCell(0, 1);
    QCOMPARE(table.item(0, 0)->text(), text);
  }
};

QTEST_MAIN(ShorteningTest)
#include "shortening_test.moc"
