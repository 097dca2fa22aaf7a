#pragma once

#include <QStringList>

/// Writes small .pdm files.
namespace devs::test::pdm {

inline QString section(const QString& title, const QStringList& lines) {
  return title + "\r\n{\r\n" + lines.join("\r\n") + "\r\n}";
}

inline QString graphic(int x, const QString& direction = "Right") {
  return section("Graphic", {QString("Position = %1 ; 500").arg(x), "Direction = " + direction});
}

/// A setting that has no semicolon is plain Scilab.
inline QString atomic(const QString& name, const QString& path, const QString& ports, const QStringList& settings,
                      const QString& place = graphic(0)) {
  QStringList lines;
  for (const QString& setting : settings) {
    lines << QString("p%1 = %2 ; help").arg(lines.size()).arg(setting.startsWith("Lst;") ? setting : "Str; " + setting);
  }
  return section("Atomic",
                 {"Name = " + name, "Ports = " + ports, "Path = " + path, place, section("Parameters", lines)});
}

inline QString coupled(const QString& name, const QString& ports, const QStringList& system) {
  return section("Coupled", {"Name = " + name, "Ports = " + ports, graphic(3000), section("Parameters", {}),
                             section("System", system)});
}

inline QString port(const QString& kind, const QString& name, int number) {
  return section(kind, {"Name = " + name, "CoupledPort = " + QString::number(number), graphic(0)});
}

inline QString line(const QString& source, const QString& sink) {
  return section("Line", {"Source = " + source, "Sink = " + sink});
}

/// x' = u - k x, from x = sqrt(k), within a coupled model that a step of 2 k feeds at time 1. k is 4.
inline QString lag() {
  const QString inside =
      coupled("A lag", "1; 1",
              {port("Outport", "x", 1), port("Inport", "u", 1),
               atomic("WSum 0", "qss/qss_wsum.h", "2 ; 1", {"1", "-k", "0"}, graphic(1000, "Left")),
               atomic("QSS Integrator 0", "Qss\\qss_integrator.h", "1 ; 1",
                      {"Lst; 4%QSS%QSS2%QSS3%QSS4%", "1d-8", "0", "sqrt(k)"}),
               section("Point", {"Position = 1 ; 2"}), line("Prt ; 2 ; 1 ; 0", "Cmp ; 1 ; 1 ; -1"),
               line("Cmp ; 2 ; 1 ; -1", "Cmp ; 1 ; 1 ; 0"), line("Cmp ; 1 ; 2 ; -1", "Pnt ; 1 ; -1 ; 0"),
               line("Cmp ; 2 ; 1 ; 0", "Pnt ; 1 ; -1 ; 0"), line("Pnt ; 1 ; -1 ; 0", "Prt ; 1 ; 0 ; -1")});
  return coupled("demo", "0; 0",
                 {atomic("Scilab", "Hybrid\\runscilabjob.h", "1 ; 0",
                         {"k=2**2, high=max(1,2)\\; twice = k*2 // comment", "", ""}, graphic(6000)),
                  atomic("Step", "sources/step_sci.h", "0 ; 1", {"0", "%pi/%pi", "twice"}), inside,
                  atomic("Plot", "sinks/gnuplot.h", "1 ; 0",
                         {"%Inputs", "set grid @ set title 'Answer'", "with lines title 'x'"}, graphic(4500)),
                  line("Cmp ; 2 ; 1 ; 0", "Cmp ; 3 ; 1 ; -1"), line("Cmp ; 3 ; 1 ; 0", "Cmp ; 4 ; 1 ; -1")});
}

} // namespace devs::test::pdm
