#include "base/background.h"
#include "canvas/export.h"
#include "document/document.h"
#include "document/model_file.h"
#include "theme/theme.h"
#include "window/studio.h"

#include "document/trust.h"
#include "files/files.h"
#include "plots/plot_printing.h"
#include "report/report.h"
#include "session/model_tests.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QRegularExpression>

#include <iostream>

namespace {

constexpr int failure = 1;
constexpr int badCall = 2;

int rejectCall(const QString& reason) {
  std::cerr << "devs-studio: " << reason.toStdString() << "\nTry 'devs-studio --help'.\n";
  return badCall;
}

/// A report, or charts, or else the diagram.
struct ExportRequest {
  QString path;
  bool isReport = false;
  QStringList charts;
  bool trustsFmus = false;
  devs::gui::PrintSize size{};
};

/// Throws std::invalid_argument.
devs::gui::PrintSize readPrintSize(const QString& millimetres, const QString& points) {
  static const QRegularExpression sides(R"(^([\d.]+)\s*[xX×]\s*([\d.]+)\s*(mm)?$)");
  const QRegularExpressionMatch match = sides.match(millimetres.trimmed());
  if (!match.hasMatch()) {
    throw std::invalid_argument("--size takes a width and a height in millimetres, such as 85x60.");
  }
  const devs::gui::PrintSize size{{match.captured(1).toDouble(), match.captured(2).toDouble()},
                                  QString(points).remove("pt").toDouble()};
  size.validate(1);
  return size;
}

/// One that cannot be read is made again.
std::vector<devs::experiment::Record> keptRecordsOf(const devs::gui::Document& document) {
  using namespace devs::experiment;
  std::vector<Record> records;
  for (const Task task : allTasks) {
    const QString path = recordPath(document.filePath(), task);
    try {
      if (QFileInfo::exists(path)) {
        records.push_back(
            readRecord(task, devs::files::readFile(path, mostRecordBytes), document.folder().toStdString()));
      }
    } catch (const std::exception& error) {
      std::cerr << "devs-studio: " << path.toStdString() << ": warning: " << error.what() << '\n';
    }
  }
  return records;
}

int exportWithNoWindow(const QString& modelPath, const ExportRequest& request) {
  using namespace devs::gui;
  if (QFileInfo::exists(request.path) && QFileInfo(request.path) == QFileInfo(modelPath)) {
    return rejectCall("That would overwrite the model.");
  }
  Theme::instance().apply(Theme::Choice::Light);
  devs::Library library = devs::Library::standard();
  library.setConsent([trustsAll = request.trustsFmus](const std::string& /*path*/, const std::string& digest) {
    return trustsAll || Trust::holds(digest);
  });
  Document document(std::make_shared<const devs::Library>(std::move(library)));
  try {
    document.reset(parseModel(readModelBytes(modelPath), modelPath), modelPath);
    if (!request.charts.isEmpty()) {
      printPlots({.model = document.snapshot(), .library = document.library()}, request.charts, request.size,
                 request.path);
      return 0;
    }
    // Ports that depend on an expression are known only once the check is done.
    QObject::connect(&document, &Document::checked, &QCoreApplication::quit);
    QCoreApplication::exec();
    if (request.isReport) {
      const devs::RunSource source{.model = document.snapshot(), .library = document.library()};
      const Evidence evidence = gatherEvidence(source, keptRecordsOf(document), false);
      writeReport(document, evidence, request.path);
      for (const devs::experiment::Record& record : evidence.records) {
        if (const std::vector<std::string> failures = record.results->failures(); !failures.empty()) {
          throw std::runtime_error("the report leaves out runs that failed. First, " + failures.front());
        }
      }
    } else {
      exportDiagram(document, document.model().root, request.path);
    }
  } catch (const std::exception& error) {
    std::cerr << "devs-studio: " << modelPath.toStdString() << ": " << error.what() << '\n';
    return failure;
  }
  return 0;
}

/// QApplication reads these itself.
void acceptQtOptions(QCommandLineParser& parser) {
  parser.setSingleDashWordOptionMode(QCommandLineParser::ParseAsLongOptions);
  QList<QCommandLineOption> options;
  for (const char* name :
       {"platform", "platformpluginpath", "platformtheme", "plugin", "qmljsdebugger", "qwindowgeometry", "qwindowicon",
        "qwindowtitle", "session", "style", "stylesheet", "display", "geometry", "icon", "name", "title", "visual"}) {
    options.emplaceBack(name, QString(), "VALUE");
  }
  for (const char* name : {"reverse", "widgetcount", "nograb", "dograb"}) {
    options.emplaceBack(name);
  }
  for (QCommandLineOption& option : options) {
    option.setFlags(QCommandLineOption::HiddenFromHelp);
    parser.addOption(option);
  }
}

/// Qt aborts if it cannot open a display.
void exitIfNoDisplay(QtMsgType type, const QMessageLogContext& context, const QString& message) {
  if (type != QtFatalMsg) {
    std::cerr << qFormatLogMessage(type, context, message).toStdString() << '\n';
    return;
  }
  std::cerr
      << "devs-studio: There is no display to open a window on. 'devs run' and 'devs-studio --export' need none.\n";
  std::_Exit(failure);
}

void declareOptions(QCommandLineParser& parser) {
  parser.setApplicationDescription("Draw, run and study Parallel DEVS models.");
  parser.addOptions(
      {{{"h", "help"}, "Show this help."},
       {{"v", "version"}, "Show the version."},
       {"report", "Run what the model sets up, and write a .html or .pdf report, with no window.", "FILE"},
       {"export", "Write the root's diagram, or charts, to a .svg, .pdf or .png file, with no window.", "FILE"},
       {"chart", "Run the model and export this chart: a title, a number from 1, or all. Several are stacked.",
        "CHART"},
       {"size", "The charts' width and height in millimetres. The default is 85x60.", "WxH", "85x60"},
       {"font-size", "The charts' type in points. The default is 8.", "POINTS", "8"},
       {"trust-fmus", "For a report or charts, run the model's FMUs, which are native code."},
       {"example", "Open a copy of an example, such as gpt or factory.", "NAME"}});
  acceptQtOptions(parser);
  parser.addPositionalArgument("MODEL", "A *.devs.json file to open.", "[MODEL]");
}

int runStudio(int argc, char** argv) {
  QCommandLineParser parser;
  declareOptions(parser);
  {
    // The options decide whether a display is needed, so they are read before anything looks for one.
    const QCoreApplication early(argc, argv);
    devs::gui::prepareApplication();
    if (!parser.parse(QCoreApplication::arguments())) {
      return rejectCall(parser.errorText());
    }
    if (parser.isSet("help")) {
      parser.showHelp();
    }
    if (parser.isSet("version")) {
      parser.showVersion();
    }
  }
  const QStringList models = parser.positionalArguments();
  if (models.size() + parser.values("example").size() > 1) {
    return rejectCall("Give one model at most.");
  }
  const QString examplePath = parser.isSet("example") ? ":/examples/" + parser.value("example") + ".devs.json" : "";
  if (parser.isSet("example") && !QFileInfo::exists(examplePath)) {
    return rejectCall("There is no example '" + parser.value("example") + "'. File > Open Example lists them.");
  }
  ExportRequest request{parser.value(parser.isSet("report") ? "report" : "export"), parser.isSet("report"),
                        parser.values("chart"), parser.isSet("trust-fmus")};
  const bool needsNoWindow = parser.isSet("report") || parser.isSet("export");
  if (parser.isSet("report") && parser.isSet("export")) {
    return rejectCall("Give --report or --export, and not both.");
  }
  if (parser.isSet("chart") ? !parser.isSet("export") : parser.isSet("size") || parser.isSet("font-size")) {
    return rejectCall("--size and --font-size need --chart, and that needs --export.");
  }
  try {
    request.size = readPrintSize(parser.value("size"), parser.value("font-size"));
    if (request.isReport) {
      devs::gui::validateReportPath(request.path);
    }
  } catch (const std::invalid_argument& error) {
    return rejectCall(error.what());
  }
  if (needsNoWindow) {
    if (models.isEmpty()) {
      return rejectCall("--export and --report need a model.");
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
  }

  qInstallMessageHandler(exitIfNoDisplay);
  const QApplication application(argc, argv);
  qInstallMessageHandler(nullptr);
  devs::gui::prepareApplication();
  if (needsNoWindow) {
    return exportWithNoWindow(models.front(), request);
  }
  QGuiApplication::setDesktopFileName("devs-studio");
  devs::gui::Studio studio;
  studio.start(models.value(0, examplePath));
  return QApplication::exec();
}

} // namespace

int main(int argc, char* argv[]) {
  const int status = runStudio(argc, argv);
  if (devs::gui::anyDetachedRunning() || devs::anyTestAbandoned()) {
    std::_Exit(status);
  }
  return status;
}
