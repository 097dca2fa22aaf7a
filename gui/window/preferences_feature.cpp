#include "document/document.h"
#include "theme/theme.h"
#include "window/features.h"
#include "window/workbench.h"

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
  return limits;
}

void askForScriptLimits(Workbench& workbench) {
  auto* dialog = new QDialog(&workbench.window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QDialog::tr("Script Limits"));
  auto* form = new QFormLayout(dialog);
  form->addRow(new QLabel(QDialog::tr("A run fails when its scripts pass either limit.\n"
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
  auto* seconds = addField("seconds", QDialog::tr("&Time for one call"), " s", static_cast<int>(limits.secondsPerCall));
  auto* memory = addField("memory", QDialog::tr("&Memory"), " MiB", static_cast<int>(limits.memoryBytes >> 20));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  form->addRow(buttons);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(dialog, &QDialog::accepted, &document, [&document, seconds, memory] {
    QSettings().setValue(scriptSecondsKey, seconds->value());
    QSettings().setValue(scriptMemoryKey, memory->value());
    document.setScriptLimits(savedScriptLimits());
  });
  dialog->open();
}

} // namespace

void applySavedTheme() {
  const QString saved = QSettings().value(themeKey).toString();
  Theme::instance().apply(saved == "dark"    ? Theme::Choice::Dark
                          : saved == "light" ? Theme::Choice::Light
                                             : Theme::Choice::System);
}

void addPreferences(Workbench& workbench) {
  addThemeChoice(workbench.menu(Menu::View));
  workbench.document().setScriptLimits(savedScriptLimits());
  workbench.menu(Menu::Simulation).addSeparator();
  QAction* limits = workbench.addAction(Menu::Simulation, "scriptLimits", QDialog::tr("Script Li&mits…"));
  QObject::connect(limits, &QAction::triggered, limits, [&workbench] { askForScriptLimits(workbench); });
}

} // namespace devs::gui
