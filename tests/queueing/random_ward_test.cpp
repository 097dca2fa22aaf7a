#include "queueing/naive_ward.h"
#include "queueing/rig.h"

#include <QTest>

namespace devs::test {
namespace {

constexpr int wardHorizon = 150;

/// A random ward, both as data and as blocks. Every patient takes the steps in order, from one of them on.
class RandomWard {
public:
  explicit RandomWard(std::uint64_t seed) : random_(seed) {
    for (int count = between(2, 3); count > 0; --count) {
      addPool(false);
    }
    shared_ = ward.staff.size();
    doctors_ = addPool(true);
    const int steps = between(2, 5);
    const int keepAt = between(0, 2 * steps);
    for (int index = 0; index < steps; ++index) {
      addStep(index, index == keepAt);
    }
    if (keepAt < steps) {
      rig.add("release", "Release");
      rig.couple(nameOf(steps - 1) + ".out", "release.in");
    }
    for (int time = 0; time < 60; time += between(0, 4)) {
      addPatient(time, between(0, 2) == 0 ? between(0, steps - 1) : 0);
    }
  }

  static std::string nameOf(std::integral auto step) { return "s" + std::to_string(step); }

  Ward ward;
  Rig rig;

private:
  int between(int low, int high) { return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1)); }

  /// The naive ward does not follow single units, so those that can be pre-empted do no overtime.
  std::size_t addPool(bool mustInterrupt) {
    Ward::Staff staff{{{0, between(2, 4)}}, mustInterrupt || between(0, 1) == 0};
    for (int time = between(0, 1) * wardHorizon + 5; time < wardHorizon; time += between(1, 9)) {
      staff.roster[time] = between(0, 4);
    }
    std::vector<Value> rows;
    std::ranges::transform(staff.roster, std::back_inserter(rows),
                           [](const auto& row) { return Value::list({row.first, row.second}); });
    rig.add("p" + toText(ward.staff.size()), "Pool",
            "'roster': " + toJson(Value::list(rows)) + (staff.interrupts ? ", 'shift_end': 'interrupt'" : ""));
    ward.staff.push_back(staff);
    return ward.staff.size() - 1;
  }

  static std::string spell(const std::vector<Ward::Need>& needs) {
    std::vector<Field> fields;
    for (const Ward::Need& need : needs) {
      const std::string other = need.anyOf.size() > 1 ? " or p" + toText(need.anyOf[1]) : "";
      fields.push_back({"p" + toText(need.anyOf[0]) + other, need.units});
    }
    return "'needs': " + toJson(Value::record(fields));
  }

  void addStep(int index, bool keeps) {
    Ward::Step step{.needs = {}, .byPriority = keeps || between(0, 3) > 0, .keeps = keeps};
    const bool seesDoctor = !keeps && between(0, 2) == 0;
    const auto first = static_cast<std::size_t>(between(0, static_cast<int>(shared_) - 1));
    if (keeps) {
      step.needs.push_back({{ward.staff.size()}, 1});
      ward.staff.push_back({{{0, between(2, 6)}}});
      rig.add("p" + toText(step.needs[0].anyOf[0]), "Pool", "'units': " + toText(ward.staff.back().roster[0]));
    } else if (seesDoctor) {
      step.needs.push_back({{doctors_}, 1});
      step.yields = step.byPriority && between(0, 2) > 0;
    } else if (between(0, 2) == 0) {
      step.needs.push_back({{first, (first + 1) % shared_}, between(1, 2)});
    } else {
      for (int more = between(0, 1); more >= 0; --more) {
        step.needs.push_back({{(first + static_cast<std::size_t>(more)) % shared_}, between(1, 2)});
      }
    }
    std::string parameters = spell(step.needs);
    step.firstNeedIsOwn = !keeps && !seesDoctor && between(0, 1) == 0;
    if (step.firstNeedIsOwn) {
      step.needs.insert(step.needs.begin(), {{ward.staff.size()}, 1});
      ward.staff.push_back({{{0, between(1, 2)}}});
    }
    if (!keeps) {
      parameters += ", 'service': {'attribute': 'w" + toText(index) + "'}, 'discipline': '" +
                    (step.byPriority ? "priority" : "fifo") + "', 'preemption': '" + (step.yields ? "resume" : "none") +
                    "', 'servers': " + (step.firstNeedIsOwn ? toText(ward.staff.back().roster[0]) : "1000");
    }
    rig.add(nameOf(index), keeps ? "Seize" : "Station", parameters);
    ward.steps.push_back(step);
    if (index > 0 && between(0, 1) == 0) {
      rig.chain({nameOf(index - 1), nameOf(index)});
    } else if (index > 0) {
      rig.add("idle" + toText(index), "Assign");
      rig.chain({nameOf(index - 1), "idle" + toText(index), nameOf(index)});
    }
  }

  void addPatient(int time, int firstStep) {
    Ward::Patient patient{static_cast<double>(time), between(0, 9) * 1000 + static_cast<int>(ward.patients.size()), {}};
    std::string fields = "'priority': " + toText(patient.priority);
    for (auto step = static_cast<std::size_t>(firstStep); step < ward.steps.size(); ++step) {
      patient.route.emplace_back(step, ward.steps[step].keeps ? 0 : between(1, 4));
      fields += ", 'w" + toText(step) + "': " + toText(patient.route.back().second);
    }
    rig.job(nameOf(firstStep) + ".in", time, fields);
    ward.patients.push_back(patient);
  }

  Random random_;
  std::size_t shared_ = 0;
  std::size_t doctors_ = 0;
};

} // namespace

class RandomWardTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void sharedStaffAgreeWithTheNaiveWard() {
    const int wards = std::max(600, qEnvironmentVariableIntValue("DEVS_PLANTS"));
    int compared = 0;
    int interruptions = 0;
    for (int seed = 0; seed < wards; ++seed) {
      RandomWard made(static_cast<std::uint64_t>(seed));
      NaiveWard naive(made.ward);
      using Departure = std::tuple<double, std::size_t, std::size_t>;
      std::set<Departure> expected;
      for (const auto& [leg, time] : naive.run(wardHorizon)) {
        expected.emplace(time, made.ward.patients[leg.first].route[leg.second].first, leg.first);
      }
      std::vector<std::string> outputs(made.ward.steps.size());
      std::ranges::generate(outputs, [step = 0]() mutable { return "/" + RandomWard::nameOf(step++) + ".out"; });
      const Observed seen = made.rig.run(outputs, wardHorizon);
      std::set<Departure> found;
      for (std::size_t step = 0; step < outputs.size(); ++step) {
        for (const auto& [time, job] : seen.samples(outputs[step])) {
          found.emplace(time, step, job.find("id")->integer() - 1);
        }
      }
      std::vector<Departure> odd;
      std::ranges::set_symmetric_difference(expected, found, std::back_inserter(odd));
      if (!odd.empty() && std::get<0>(odd.front()) < naive.ambiguousAt) {
        const auto [time, step, patient] = odd.front();
        QFAIL(qPrintable(
            QString("seed %1: patient %2 leaves s%3 at %4 in only one").arg(seed).arg(patient).arg(step).arg(time)));
      }
      compared += static_cast<int>(std::distance(found.begin(), found.lower_bound({naive.ambiguousAt, 0, 0})));
      interruptions += naive.interruptions;
    }
    QCOMPARE_GT(compared, 30 * wards);
    QCOMPARE_GT(interruptions, wards);
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::RandomWardTest)
#include "random_ward_test.moc"
