#include "model/runs.h"
#include "queueing/naive_ward.h"

#include <QDateTime>
#include <QTest>

#include <numeric>
#include <random>

namespace devs::test {
namespace {

struct Estimate {
  double mean;
  double halfWidth;
};

/// Of an example's saved experiment, by response.
std::map<QString, Estimate> estimatesOf(const QString& example, const QStringList& options = {}) {
  std::map<QString, Estimate> estimates;
  for (const QString& line : linesOf(exampleNamed(example), options, "experiment").mid(1)) {
    const QStringList cells = line.split(',');
    estimates[cells[0]] = {cells[2].toDouble(), cells[4].toDouble() - cells[2].toDouble()};
  }
  return estimates;
}

bool areNarrow(const std::map<QString, Estimate>& estimates) {
  return std::ranges::all_of(estimates,
                             [](const auto& entry) { return entry.second.halfWidth < 0.05 * entry.second.mean; });
}

/// In half-widths of the 95% interval.
double distance(Estimate estimate, double truth) { return std::abs(estimate.mean - truth) / estimate.halfWidth; }

/// The mean of `reward` in a birth-and-death process, whose `ratio` is that of a state's chance to the one before.
template <class Ratio, class Reward> double steadyMean(int states, const Ratio& ratio, const Reward& reward) {
  double weight = 1;
  double weights = 1;
  double total = reward(0);
  for (int state = 1; state <= states; ++state) {
    weight *= ratio(state);
    weights += weight;
    total += weight * reward(state);
  }
  return total / weights;
}

double machinesDown(int machines, int repairers, double uptime, double repair) {
  return steadyMean(
      machines, [&](int down) { return (machines - down + 1) / uptime * repair / std::min(down, repairers); },
      [](int down) { return down; });
}

/// Erlang A, for a mean service of 1.
double shareAbandoning(double rate, double patience, int agents) {
  const auto hangUps = [&](int callers) { return std::max(callers - agents, 0) / patience; };
  return steadyMean(
             500, [&](int callers) { return rate / (std::min(callers, agents) + hangUps(callers)); }, hangUps) /
         rate;
}

Ward departmentOf(const Value& log, std::mt19937_64& random) {
  enum Staff : std::uint8_t { Nurses, Doctors, Cubicles, Scanners };
  enum Step : std::uint8_t { Triage, ToCubicle, Assessment, Tests, Review };
  Ward ward{.staff = {{{{0, 2}}}, {{}, true}, {{{0, 8}}}, {{{0, 2}}}},
            .steps = {{.needs = {{{Nurses}}}},
                      {.needs = {{{Cubicles}}}, .byPriority = true, .keeps = true},
                      {.needs = {{{Doctors}}}, .byPriority = true, .yields = true},
                      {.needs = {{{Scanners}}, {{Nurses}}}, .firstNeedIsOwn = true, .byPriority = true},
                      {.needs = {{{Doctors}}}, .byPriority = true, .yields = true}},
            .patients = {}};
  for (int day = 0; day < 8 * 1440; day += 1440) {
    ward.staff[Nurses].roster.insert({{day + 7 * 60, 3}, {day + 23 * 60, 2}});
    ward.staff[Doctors].roster.insert({{day, 2}, {day + 8 * 60, 3}, {day + 12 * 60, 2}, {day + 12 * 60 + 30, 3}});
  }
  const auto lognormal = [&](double mean, double sd) {
    const double variance = std::log1p(sd * sd / (mean * mean));
    return std::lognormal_distribution(std::log(mean) - variance / 2, std::sqrt(variance))(random);
  };
  const std::array<double, 3> corners{3, 5, 10};
  const std::array<double, 3> heights{0, 1, 0};
  std::piecewise_linear_distribution<> triangular(corners.begin(), corners.end(), heights.begin());
  for (const Value& row : log.items().subspan(1)) {
    const QStringList cells = QString::fromStdString(row.text()).split(',');
    const auto seconds =
        QDateTime(QDate(2026, 3, 2), {0, 0}).secsTo(QDateTime::fromString(cells[0], "yyyy-MM-dd hh:mm"));
    Ward::Patient patient{
        static_cast<double>(seconds) / 60,
        4 - cells[1].toInt(),
        {{Triage, triangular(random)}, {ToCubicle, 0}, {Assessment, lognormal(15, 6) + (cells[1] == "1" ? 20 : 0)}}};
    if (std::bernoulli_distribution(0.4)(random)) {
      patient.route.insert(patient.route.end(), {{Tests, lognormal(25, 10)}, {Review, lognormal(10, 4)}});
    }
    ward.patients.push_back(patient);
  }
  return ward;
}

} // namespace

class OperationsExamplesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void repairShop() {
    const auto saved = estimatesOf("repair-shop");
    QVERIFY(areNarrow(saved));
    QCOMPARE_LT(distance(saved.at("down"), machinesDown(10, 2, 40, 6)), 2);
    const auto other =
        estimatesOf("repair-shop", {"--set", "machines=5", "--set", "repairers=1", "--set", "mean_repair=12"});
    QCOMPARE_LT(distance(other.at("down"), machinesDown(5, 1, 40, 12)), 2);
  }

  void callCentre() {
    QCOMPARE(std::round(1e5 * shareAbandoning(48, 2, 50)), 3091);
    const auto saved = estimatesOf("call-centre");
    QVERIFY(areNarrow(saved));
    QCOMPARE_LT(distance(saved.at("abandoned"), shareAbandoning(48, 2, 50)), 2);
    const auto other = estimatesOf("call-centre", {"--set", "agents=4", "--set", "arrival_mean=0.2"});
    QCOMPARE_LT(distance(other.at("abandoned"), shareAbandoning(5, 2, 4)), 2);
  }

  void transferLine() {
    const auto saved = estimatesOf("transfer-line");
    QVERIFY(areNarrow(saved));
    QCOMPARE_LT(distance(saved.at("throughput"), 22.0 / 39), 2);
    // From Hillier and Boling's table for three stations.
    QCOMPARE_LT(distance(estimatesOf("transfer-line", {"--set", "buffer=2"}).at("throughput"), 0.7340), 2);
  }

  void inventory() {
    const auto saved = estimatesOf("inventory");
    QVERIFY(areNarrow(saved));
    QCOMPARE_LT(std::abs(saved.at("cost").mean - 119.1), 0.3);
    QCOMPARE_LT(std::abs(estimatesOf("inventory", {"--set", "order_up_to=40"}).at("cost").mean - 125.1), 0.3);
  }

  void emergencyDepartment() {
    const auto saved = estimatesOf("emergency-department");
    QVERIFY(areNarrow(saved));
    const model::Model model = exampleNamed("emergency-department");
    const std::vector<model::Parameter>& source = model.findType(model.root)->components.front().parameters;
    const Value log = *std::ranges::find(source, "table", &model::Parameter::name)->value.find("csv");
    std::mt19937_64 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
    std::map<int, std::vector<double>> stays;
    for (int replication = 0; replication < 50; ++replication) {
      const Ward ward = departmentOf(log, random);
      for (const auto& [leg, time] : NaiveWard(ward).run(8 * 1440)) {
        if (const Ward::Patient& patient = ward.patients[leg.first]; leg.second + 1 == patient.route.size()) {
          stays[4 - patient.priority].push_back(time - patient.time);
        }
      }
    }
    QCOMPARE(stays.size(), 3U);
    // With half the replications, the difference has √3 times the spread of the saved experiment's mean.
    for (const auto& [triage, times] : stays) {
      const double mean = std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
      QCOMPARE_LT(distance(saved.at(QString("stay[%1]").arg(triage)), mean), 3);
    }
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::OperationsExamplesTest)
#include "operations_examples_test.moc"
