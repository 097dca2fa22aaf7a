#include "document/document.h"
#include "theme/theme.h"
#include "window/features.h"
#include "window/workbench.h"

#include <devs/memory.h>

#include <QActionGroup>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QMainWindow>
#include <QMenu>
#include <QSettings>
#include <QSpinBox>

namespace devs::gui {
namespace {

constexpr auto themeKey = "window/theme";
constexpr auto scriptSecondsKey = "scripts/secondsPerCall";
constexpr auto runMemoryKey = "run/memory";
constexpr auto scriptMemoryKey = "scripts/mebibytes";

void addThemeChoice(QMenu& viewMenu) {
  viewMenu.addSeparator();
  QMenu* menu = viewMenu.addMenu(Theme::tr("&Theme"));
  auto* group = new QActionGroup(menu);
  const QString saved = QSettings().value(themeKey).toString();
  const auto add = [&](const QString& name, const QString& text, Theme::Choice choice) {
    QAction* action = menu->addAction(text, [name, choice] {
      QSettings().setValue(themeKey, name);
      Theme::instance().apply(choice);
    });
    action->setObjectName(name + "Theme");
    action->setCheckable(true);
    action->setChecked(name == saved || choice == Theme::Choice::System);
    group->addAction(action);
  };
  add("system", Theme::tr("As the &System"), Theme::Choice::System);
  add("light", Theme::tr("&Light"), Theme::Choice::Light);
  add("dark", Theme::tr("&Dark"), Theme::Choice::Dark);
}

script::Limits savedScriptLimits() {
  const QSettings settings;
  script::Limits limits;
  if (const int seconds = settings.value(scriptSecondsKey).toInt(); seconds > 0) {
    limits.secondsPerCall = seconds;
  }
  if (const int mebibytes = settings.value(scriptMemoryKey).toInt(); mebibytes > 0) {
    limits.memoryBytes = static_cast<std::size_t>(mebibytes) << 20;
  }
  // The window leaves room for going over a run again, as the log and the results do.
  const int runMebibytes = settings.value(runMemoryKey).toInt();
  limits.processBytes = runMebibytes > 0 ? static_cast<std::size_t>(runMebibytes) << 20 : memoryAvailable() / 3;
  return limits;
}

void askForScriptLimits(Workbench& workbench) {
  auto* dialog = new QDialog(&workbench.window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QDialog::tr("Limits"));
  auto* form = new QFormLayout(dialog);
  form->addRow(new QLabel(QDialog::tr("A run fails when it passes a limit.\n"
                                      "The limits are yours: no model file can change them.")));
  const auto addField = [form](const char* name, const QString& label, const QString& unit, int value) {
    auto* field = new QSpinBox;
    field->setObjectName(name);
    field->setRange(1, 1'000'000);
    field->setSuffix(unit);
    field->setValue(value);
    form->addRow(label, field);
    return field;
  };
  Document& document = workbench.document();
  const script::Limits limits = document.scriptLimits();
  auto* seconds =
      addField("seconds", QDialog::tr("&Time for one call of a script"), " s", static_cast<int>(limits.secondsPerCall));
  auto* memory =
      addField("memory", QDialog::tr("Memory for &scripts"), " MiB", static_cast<int>(limits.memoryBytes >> 20));
  auto* runMemory = addField("runMemory", QDialog::tr("&Memory in all"), " MiB", 1);
  runMemory->setMinimum(0);
  runMemory->setSingleStep(1024);
  runMemory->setSpecialValueText(QDialog::tr("Automatic: %1 MiB").arg(memoryAvailable() / 3 >> 20));
  runMemory->setValue(QSettings().value(runMemoryKey).toInt());
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  form->addRow(buttons);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(dialog, &QDialog::accepted, &document, [&document, seconds, memory, runMemory] {
    QSettings().setValue(runMemoryKey, runMemory->value());
    QSettings().setValue(scriptSecondsKey, seconds->value());
    QSettings().setValue(scriptMemoryKey, memory->value());
    document.setScriptLimits(savedScriptLimits());
  });
  dialog->open();
}

} // namespace

void applySavedTheme() {
  const QString saved = QSettings().value(themeKey).toString();
  const QMap<QString, Theme::Choice> choices{{"dark", Theme::Choice::Dark}, {"light", Theme::Choice::Light}};
  Theme::instance().apply(choices.value(saved, Theme::Choice::System));
}

void addPreferences(Workbench& workbench) {
  addThemeChoice(workbench.menu(Menu::View));
  workbench.document().setScriptLimits(savedScriptLimits());
  workbench.menu(Menu::Simulation).addSeparator();
  QAction* limits = workbench.addAction(Menu::Simulation, "scriptLimits", QDialog::tr("Li&mits…"));
  QObject::connect(limits, &QAction::triggered, limits, [&workbench] { askForScriptLimits(workbench); });
}

} // namespace devs::gui
