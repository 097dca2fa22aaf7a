#include "fmi/packing.h"

#include "support/paths.h"

#include <QSysInfo>

#include <stdexcept>
#include <zip.h>

namespace devs::test {

ArchiveFiles tankFiles(int version, bool savesState) {
  const QString variable =
      version == 2 ? R"(<ScalarVariable name="%1" valueReference="%2" causality="%3"><%4 %5/></ScalarVariable>)"
                   : R"(<%4 name="%1" valueReference="%2" causality="%3" %5/>)";
  const QString real = version == 2 ? "Real" : "Float64";
  const QString variables = variable.arg("inflow", "0", "input", real, R"(start="0")") +
                            variable.arg("tank.level", "1", "output", real, R"(start="1")") +
                            variable.arg("leak", "2", "parameter", real, R"(start="2")") +
                            variable.arg("closing", "3", "parameter", real, R"(start="1e9")") +
                            variable.arg("echo", "4", "output", real, "") +
                            variable.arg("quarters", "5", "output", version == 2 ? "Integer" : "Int32", "");
  const QString description = R"(<?xml version="1.0"?><fmiModelDescription fmiVersion="%1.0">
    <CoSimulation modelIdentifier="tank" canHandleVariableCommunicationStepSize="true" %2
      canGetAndSetFMU%3="%4" canSerializeFMU%3="%4"/>
    <DefaultExperiment stepSize="0.1"/><ModelVariables>%5</ModelVariables></fmiModelDescription>)";
  const QString platform =
      version == 2 ? "linux64" : QSysInfo::buildCpuArchitecture().replace("arm64", "aarch64") + "-linux";
  return {{"modelDescription.xml", description
                                       .arg(QString::number(version), version == 2 ? "" : R"(hasEventMode="true")",
                                            version == 2 ? "state" : "State", savesState ? "true" : "false", variables)
                                       .toUtf8()},
          {"binaries/" + platform.toUtf8() + "/tank.so", readFile(buildPath("test-fmus/libtank_fmu.so"))},
          {"resources/note.txt", "A tank."}};
}

void writeArchive(const QString& path, const ArchiveFiles& files) {
  zip_t* archive = zip_open(path.toUtf8().constData(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (auto file = files.begin(); archive != nullptr && file != files.end(); ++file) {
    zip_file_add(archive, file.key().constData(), zip_source_buffer(archive, file->constData(), file->size(), 0), 0);
  }
  if (archive == nullptr || zip_close(archive) != 0) {
    throw std::runtime_error("cannot write " + path.toStdString());
  }
}

} // namespace devs::test
