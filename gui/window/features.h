#pragma once

namespace devs::gui {

class Inspector;
class Workbench;

/// Each is defined in one of the files named *_feature.cpp.
void addFileCommands(Workbench& workbench);
void addUndo(Workbench& workbench);
void addEditing(Workbench& workbench);
Inspector& addPanels(Workbench& workbench);
void addRunCommands(Workbench& workbench);
void addPlots(Workbench& workbench);
void addDebugger(Workbench& workbench);
void addCanvas(Workbench& workbench);
void addResults(Workbench& workbench);
void addComparing(Workbench& workbench);
void addProblems(Workbench& workbench);
void addScripting(Workbench& workbench);
void addExperiment(Workbench& workbench);
void addTypeCommands(Workbench& workbench);
void addLibraries(Workbench& workbench);
void addPreferences(Workbench& workbench);
void addHelp(Workbench& workbench);

/// Comes before any widget is made, since restyling them takes time.
void applySavedTheme();

} // namespace devs::gui
