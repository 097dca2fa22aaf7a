#include "window/studio.h"

#include <QApplication>
#include <QCommandLineParser>

#include <iostream>

namespace {

constexpr int badCall = 2;

int refuseCall(const QString& reason) {
  std::cerr << "devs-studio: " << reason.toStdString() << "\nTry 'devs-studio --help'.\n";
  return badCall;
}

} // namespace

int main(int argc, char* argv[]) {
  QCommandLineParser parser;
  parser.setApplicationDescription("Draw, run and study Parallel DEVS models.");
  const QCommandLineOption help({"h", "help"}, "Show this help.");
  const QCommandLineOption version({"v", "version"}, "Show the version.");
  parser.addOptions({help, version});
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
  if (models.size() > 1) {
    return refuseCall("Give one model at most.");
  }

  const QApplication application(argc, argv);
  devs::gui::prepareApplication();
  QGuiApplication::setDesktopFileName("devs-studio");
  devs::gui::Studio studio;
  studio.start(models.value(0));
  return QApplication::exec();
}
