#pragma once

#include <QByteArray>
#include <QMap>

namespace devs::test {

using ArchiveFiles = QMap<QByteArray, QByteArray>;

/// Those of the FMU in tank/tank.cpp, for FMI 2 or 3.
ArchiveFiles tankFiles(int version, bool savesState = true);
void writeArchive(const QString& path, const ArchiveFiles& files);

} // namespace devs::test
