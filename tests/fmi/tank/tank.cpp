// An FMU for FMI 2 and 3: level' = inflow - leak * level, solved exactly. It counts quarters of a unit of time, which
// in FMI 3 are events. It asks to end at the time `closing`, and fails on a negative inflow.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace {

enum Real : std::uint8_t { Inflow, Level, Leak, Closing, Echo };
using Log2 = void (*)(void*, const char*, int, const char*, const char*, ...);
using Log3 = void (*)(void*, int, const char*, const char*);
struct Callbacks {
  Log2 log;
  std::array<void*, 3> unused;
  void* environment;
};

struct State {
  std::array<double, 5> reals{0, 1, 2, 1e9, 0};
  int quarters = 0;
  double time = 0;
};
struct Tank {
  State state{};
  Log2 log2 = nullptr;
  Log3 log3 = nullptr;
  void* environment = nullptr;
  bool usesEvents = false;
};

constexpr int discard = 2;
constexpr int error = 3;

[[gnu::constructor]] void tellOfLoading() {
  if (const char* path = std::getenv("TANK_TELLS")) {
    std::ofstream(path) << "loaded";
  }
}

int advance(Tank& tank, double from, double step) {
  State& state = tank.state;
  if (state.reals[Inflow] < 0 || step <= 0 || std::abs(from - state.time) > 1e-12) {
    if (tank.log3 != nullptr) {
      tank.log3(tank.environment, error, "", "no step from here");
    } else {
      tank.log2(tank.environment, "", error, "", "no step from %s", "here");
    }
    return error;
  }
  state.time = std::min(from + step, state.reals[Closing]);
  const double rest = state.reals[Inflow] / state.reals[Leak];
  state.reals[Level] = rest + (state.reals[Level] - rest) * std::exp(-state.reals[Leak] * (state.time - from));
  state.quarters = tank.usesEvents ? state.quarters : static_cast<int>(4 * state.time + 1e-9);
  return state.time == state.reals[Closing] ? discard : 0;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter): the standard's functions
extern "C" {

void* fmi2Instantiate(const char*, int, const char*, const char*, const Callbacks* callbacks, int, int) {
  return new Tank{.log2 = callbacks->log, .environment = callbacks->environment};
}
void* fmi3InstantiateCoSimulation(const char*, const char*, const char* resources, bool, bool, bool usesEvents, bool,
                                  const void*, std::size_t, void* environment, Log3 log, void*) {
  const bool isUnpacked = std::ifstream(std::string(resources) + "note.txt").good();
  return isUnpacked ? new Tank{.log3 = log, .environment = environment, .usesEvents = usesEvents} : nullptr;
}
void fmi2FreeInstance(Tank* tank) { delete tank; }
void fmi3FreeInstance(Tank* tank) { delete tank; }

int fmi2SetupExperiment(Tank* tank, int, double, double start, int, double) {
  tank->state.time = start;
  return 0;
}
int fmi3EnterInitializationMode(Tank* tank, bool, double, double start, bool, double) {
  return fmi2SetupExperiment(tank, 0, 0, start, 0, 0);
}
int fmi2EnterInitializationMode(Tank*) { return 0; }
int fmi2ExitInitializationMode(Tank*) { return 0; }
int fmi3ExitInitializationMode(Tank*) { return 0; }
int fmi3EnterEventMode(Tank*) { return 0; }
int fmi3EnterStepMode(Tank*) { return 0; }
int fmi2Terminate(Tank*) { return 0; }
int fmi3Terminate(Tank*) { return 0; }

int fmi2GetReal(Tank* tank, const unsigned* which, std::size_t, double* value) {
  *value = tank->state.reals.at(*which == Echo ? 0 : *which);
  return 0;
}
int fmi2SetReal(Tank* tank, const unsigned* which, std::size_t, const double* value) {
  tank->state.reals.at(*which) = *value;
  return 0;
}
int fmi2GetInteger(Tank* tank, const unsigned*, std::size_t, int* value) {
  *value = tank->state.quarters;
  return 0;
}
int fmi3GetFloat64(Tank* tank, const unsigned* which, std::size_t, double* value, std::size_t) {
  return fmi2GetReal(tank, which, 1, value);
}
int fmi3SetFloat64(Tank* tank, const unsigned* which, std::size_t, const double* value, std::size_t) {
  return fmi2SetReal(tank, which, 1, value);
}
int fmi3GetInt32(Tank* tank, const unsigned* which, std::size_t, int* value, std::size_t) {
  return fmi2GetInteger(tank, which, 1, value);
}

int fmi2DoStep(Tank* tank, double from, double step, int) { return advance(*tank, from, step); }
int fmi2GetBooleanStatus(Tank*, int, int* value) {
  *value = 1;
  return 0;
}
int fmi2GetRealStatus(Tank* tank, int, double* value) {
  *value = tank->state.time;
  return 0;
}
int fmi3DoStep(Tank* tank, double from, double step, bool, bool* hasEvent, bool* ends, bool* isEarly, double* reached) {
  const int status = advance(*tank, from, step);
  *hasEvent = false;
  *ends = status == discard;
  *isEarly = *ends;
  *reached = tank->state.time;
  return *ends ? 0 : status;
}
int fmi3UpdateDiscreteStates(Tank* tank, bool* again, bool* ends, bool*, bool*, bool* hasNext, double* next) {
  tank->state.quarters = static_cast<int>(4 * tank->state.time + 1e-9);
  *again = false;
  *ends = false;
  *hasNext = true;
  *next = (tank->state.quarters + 1) / 4.0;
  return 0;
}

int fmi2GetFMUstate(Tank* tank, State** saved) {
  *saved = new State(tank->state);
  return 0;
}
int fmi2SetFMUstate(Tank* tank, const State* saved) {
  tank->state = *saved;
  return 0;
}
int fmi2FreeFMUstate(Tank*, State** saved) {
  delete *saved;
  return 0;
}
int fmi2SerializedFMUstateSize(Tank*, const State*, std::size_t* size) {
  *size = sizeof(State);
  return 0;
}
int fmi2SerializeFMUstate(Tank*, const State* saved, char* bytes, std::size_t size) {
  std::memcpy(bytes, saved, size);
  return 0;
}
int fmi2DeSerializeFMUstate(Tank*, const char* bytes, std::size_t size, State** saved) {
  *saved = new State;
  std::memcpy(static_cast<void*>(*saved), bytes, size);
  return 0;
}
int fmi3GetFMUState(Tank* tank, State** saved) { return fmi2GetFMUstate(tank, saved); }
int fmi3SetFMUState(Tank* tank, const State* saved) { return fmi2SetFMUstate(tank, saved); }
int fmi3FreeFMUState(Tank* tank, State** saved) { return fmi2FreeFMUstate(tank, saved); }
int fmi3SerializedFMUStateSize(Tank* tank, const State* saved, std::size_t* size) {
  return fmi2SerializedFMUstateSize(tank, saved, size);
}
int fmi3SerializeFMUState(Tank* tank, const State* saved, char* bytes, std::size_t size) {
  return fmi2SerializeFMUstate(tank, saved, bytes, size);
}
int fmi3DeserializeFMUState(Tank* tank, const char* bytes, std::size_t size, State** saved) {
  return fmi2DeSerializeFMUstate(tank, bytes, size, saved);
}
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter)
