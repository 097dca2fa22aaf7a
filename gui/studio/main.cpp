#include "base/background.h"
#include "canvas/export.h"
#include "document/document.h"
#include "document/model_file.h"
#include "theme/theme.h"
#include "window/studio.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>

#include <iostream>

namespace {

constexpr int failure = 1;
constexpr int badCall = 2;

int refuseCall(const QString& reason) {
  std::cerr << "devs-studio: " << reason.toStdString() << "\nTry 'devs-studio --help'.\n";
  return badCall;
}

int exportWithNoWindow(const QString& modelPath, const QString& imagePath) {
  using namespace devs::gui;
  if (QFileInfo::exists(imagePath) && QFileInfo(imagePath) == QFileInfo(modelPath)) {
    return refuseCall("The diagram would overwrite the model.");
  }
  Theme::instance().apply(Theme::Choice::Light);
  Document document(std::make_shared<const devs::Library>(devs::Library::standard()));
  try {
    document.reset(parseModel(readModelBytes(modelPath)));
    // Ports that depend on an expression are known only once the check is done.
    QObject::connect(&document, &Document::checked, &QCoreApplication::quit);
    QCoreApplication::exec();
    exportDiagram(document, document.model().root, imagePath);
  } catch (const std::exception& error) {
    std::cerr << "devs-studio: " << modelPath.toStdString() << ": " << error.what() << '\n';
    return failure;
  }
  return 0;
}

int runStudio(int argc, char** argv) {
  QCommandLineParser parser;
  parser.setApplicationDescription("Draw, run and study Parallel DEVS models.");
  const QCommandLineOption help({"h", "help"}, "Show this help.");
  const QCommandLineOption version({"v", "version"}, "Show the version.");
  const QCommandLineOption diagram("export", "Write the root's diagram to a .svg, .pdf or .png file, with no window.",
                                   "FILE");
  const QCommandLineOption example("example", "Open a copy of an example, such as gpt or factory.", "NAME");
  parser.addOptions({help, version, diagram, example});
  parser.addPositionalArgument("MODEL", "A *.devs.json file to open.", "[MODEL]");
  {
    // The options decide whether a display is needed, so they are read before anything looks for one.
    const QCoreApplication early(argc, argv);
    devs::gui::prepareApplication();
    if (!parser.parse(QCoreApplication::arguments())) {
      return refuseCall(parser.errorText());
    }
    if (parser.isSet(help)) {
      parser.showHelp();
    }
    if (parser.isSet(version)) {
      parser.showVersion();
    }
  }
  const QStringList models = parser.positionalArguments();
  if (models.size() + parser.values(example).size() > 1) {
    return refuseCall("Give one model at most.");
  }
  const QString examplePath = parser.isSet(example) ? ":/examples/" + parser.value(example) + ".devs.json" : "";
  if (parser.isSet(example) && !QFileInfo::exists(examplePath)) {
    return refuseCall("There is no example '" + parser.value(example) + "'. File > Open Example lists them.");
  }
  if (parser.isSet(diagram)) {
    if (models.isEmpty()) {
      return refuseCall("--export needs a model.");
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
  }

  const QApplication application(argc, argv);
  devs::gui::prepareApplication();
  if (parser.isSet(diagram)) {
    return exportWithNoWindow(models.front(), parser.value(diagram));
  }
  QGuiApplication::setDesktopFileName("devs-studio");
  devs::gui::Studio studio;
  studio.start(models.value(0, examplePath));
  return QApplication::exec();
}

} // namespace

int main(int argc, char* argv[]) {
  const int status = runStudio(argc, argv);
  if (devs::gui::anyDetachedRunning()) {
    std::_Exit(status);
  }
  return status;
}
