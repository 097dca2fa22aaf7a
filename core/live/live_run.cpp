#include "devs/live_run.h"

#include "files/files.h"
#include "live/poller.h"
#include "model/address.h"
#include "model/json.h"
#include "session/setup.h"
#include "trace/probe.h"

#include <deque>
#include <unordered_map>

namespace devs {

/// A state variable is read where it is. Ports and signals must be followed from the start, so the first read of one
/// replays the run.
class LiveRun::State {
public:
  explicit State(PreparedRun run)
      : run_(std::make_shared<const PreparedRun>(std::move(run))), simulator_(run_->start()) {}
  State(const State& other)
      : poller(other.poller), run_(other.run_),
        simulator_(other.simulator_.copyable() ? other.simulator_ : run_->start()), journal_(other.journal_),
        time_(other.time_), ports_(other.ports_) {
    for (const Followed& followed : other.followed_) {
      readers_[followed.address].followed = &followed_.emplace_back(followed.address, followed.probe);
    }
    if (!other.simulator_.copyable()) {
      replayTo(other.simulator_.now());
      return;
    }
    simulator_.setLog(run_->options.log);
    for (std::size_t index = 0; index < followed_.size(); ++index) {
      followed_[index].attach(simulator_);
      followed_[index].last = other.followed_[index].last;
      followed_[index].since = other.followed_[index].since;
    }
  }
  State& operator=(const State&) = delete;

  [[nodiscard]] const Resolution& resolution() const { return run_->network->resolution(); }
  [[nodiscard]] Ticks time() const { return std::max(time_, simulator_.now().time); }
  [[nodiscard]] bool finished() const { return simulator_.finished(); }

  [[nodiscard]] Ticks limitFor(double wanted) const {
    const Ticks limit = wanted >= 0 ? resolution().ticks(wanted) : -1;
    if (limit < time()) {
      throw std::invalid_argument("the run is at time " + resolution().format(time()) + ", and cannot go back to " +
                                  toText(wanted));
    }
    return std::min(limit, simulator_.options().until);
  }
  void advance(Ticks limit) {
    poller.run(simulator_, limit);
    if (limit < tooFar && !simulator_.stopped()) {
      time_ = limit;
    }
  }
  bool step(Ticks limit) {
    const bool hasRun = poller.round(simulator_, limit);
    while (simulator_.inStep() && poller.round(simulator_, limit)) {
    }
    return hasRun;
  }
  /// What was injected into an instant that had run already is no step of its own, or time would never pass.
  bool stepToNewInstant() {
    const Moment now = simulator_.now();
    const bool hasCaughtUp = now.round > 0 && step(now.time);
    return step(never) || hasCaughtUp;
  }
  std::vector<Value> nextOutput(const std::string& port, Ticks limit) {
    Followed& followed = follow(port.starts_with('/') ? port : model::Address::of("/", port).format());
    if (!followed.probe.port) {
      throw std::invalid_argument("'" + port + "' is no port");
    }
    followed.collected.emplace();
    while (followed.collected->empty() && step(limit)) {
    }
    if (followed.collected->empty()) {
      advance(limit);
    }
    return *std::exchange(followed.collected, std::nullopt);
  }

  void inject(const std::string& port, Value value) {
    if (value.isNone() || simulator_.stopped()) {
      throw std::invalid_argument(value.isNone() ? "a message needs a value" : "the run has been stopped");
    }
    auto known = ports_.find(port);
    if (known == ports_.end()) {
      known = ports_.emplace(port, findInput(port)).first;
    }
    const Moment now = simulator_.now();
    const Input input{{time(), time() == now.time ? now.round + 1 : 1}, known->second, std::move(value)};
    simulator_.inject(input);
    journal_.push_back(input);
  }

  Value read(const std::string& address) {
    Reader& reader = readerOf(address);
    if (reader.followed == nullptr && reader.probe.members.empty() && !reader.probe.port) {
      const ComponentId atomic = reader.probe.component;
      Value value =
          simulator_.variable(atomic, simulator_.variableIndex(atomic, reader.probe.name), reader.probe.fields);
      if (signalCoefficients(value).empty()) {
        return value;
      }
    }
    const Followed& followed = follow(address);
    const bool isCurve = !signalCoefficients(followed.last).empty();
    return isCurve ? *levelOf(followed.last, resolution().units(time() - followed.since)) : followed.last;
  }

  Poller poller;

private:
  struct Followed final : SampleSink {
    Followed(std::string itsAddress, trace::Probe itsProbe)
        : address(std::move(itsAddress)), probe(std::move(itsProbe)) {}
    void attach(Simulator& simulator) { trace::sampleProbes(simulator, {&probe, 1}, *this); }
    void onSample(std::size_t /*key*/, Moment moment, const Value& value) override {
      last = value;
      since = moment.time;
      if (collected && !value.isNone()) {
        collected->push_back(value);
      }
    }

    std::string address;
    trace::Probe probe;
    Value last;
    Ticks since = 0;
    /// While an output is waited for.
    std::optional<std::vector<Value>> collected;
  };
  struct Reader {
    trace::Probe probe;
    Followed* followed = nullptr;
  };

  [[nodiscard]] Endpoint findInput(const std::string& port) const {
    const Network& network = *run_->network;
    const model::Address address =
        port.starts_with('/') ? model::Address::require(port) : model::Address::of("/", port);
    const std::optional<ComponentId> component = network.find(address.path());
    if (!component) {
      throw std::invalid_argument("there is no component " + address.path());
    }
    const std::optional<Endpoint> found = network.findPort(*component, Side::Input, address.name);
    if (!found || !address.fields.empty()) {
      std::string inputs;
      for (const std::string& name : network.ports(*component).inputs) {
        inputs.append(inputs.empty() ? "; it has " : ", ").append(name);
      }
      throw std::invalid_argument(address.path() + " has no input '" + address.formatQuantity() + "'" + inputs);
    }
    return *found;
  }
  Reader& readerOf(const std::string& address) {
    const auto known = readers_.find(address);
    return known != readers_.end()
               ? known->second
               : readers_.emplace(address, Reader{trace::resolveProbe(*run_->network, address)}).first->second;
  }
  Followed& follow(const std::string& address) {
    Reader& reader = readerOf(address);
    if (reader.followed == nullptr) {
      reader.followed = &followed_.emplace_back(address, reader.probe);
      replayTo(simulator_.now());
    }
    return *reader.followed;
  }
  /// Not interrupted, as a run that is left halfway would have lost its place.
  void replayTo(Moment moment) {
    RunOptions silent = run_->options;
    silent.log = {};
    simulator_ = run_->startWith(silent);
    for (Followed& followed : followed_) {
      followed.last = {};
      followed.attach(simulator_);
    }
    for (const Input& input : journal_) {
      simulator_.inject(input);
    }
    while (simulator_.now() < moment && simulator_.round()) {
    }
    simulator_.setLog(run_->options.log);
  }

  std::shared_ptr<const PreparedRun> run_;
  std::deque<Followed> followed_;
  Simulator simulator_;
  std::vector<Input> journal_;
  Ticks time_ = 0;
  std::unordered_map<std::string, Endpoint> ports_;
  std::unordered_map<std::string, Reader> readers_;
};

LiveRun LiveRun::load(const std::filesystem::path& model, const Options& options) {
  RunSetup setup{.build = {.until = options.until}, .seed = options.seed};
  for (const Field& setting : options.settings) {
    setup.build.overrides.push_back({model::overrideName(setting.name), setting.value});
  }
  try {
    const std::filesystem::path file = std::filesystem::absolute(model);
    model::Model loaded = model::readModel(files::readFile(QString::fromStdString(file), model::maxFileBytes));
    loaded.folder = file.parent_path();
    return LiveRun(prepareRun(loaded, Library::standard(options.trustsFmus), setup));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(model.string() + ": " + error.what());
  }
}

LiveRun::LiveRun(PreparedRun run) : state_(std::make_unique<State>(std::move(run))) {}
LiveRun::LiveRun(std::unique_ptr<State> state) : state_(std::move(state)) {}
LiveRun::LiveRun(LiveRun&& other) noexcept = default;
LiveRun& LiveRun::operator=(LiveRun&& other) noexcept = default;
LiveRun::~LiveRun() = default;

void LiveRun::advance(double time) { state_->advance(state_->limitFor(time)); }
bool LiveRun::step() { return state_->stepToNewInstant(); }
std::vector<Value> LiveRun::nextOutput(const std::string& port, double time) {
  return state_->nextOutput(port, state_->limitFor(time));
}
void LiveRun::inject(const std::string& port, Value value) { state_->inject(port, std::move(value)); }
Value LiveRun::read(const std::string& address) { return state_->read(address); }
LiveRun LiveRun::fork() const { return LiveRun(std::make_unique<State>(*state_)); }
double LiveRun::time() const { return state_->resolution().units(state_->time()); }
bool LiveRun::finished() const { return state_->finished(); }
void LiveRun::setPoll(std::function<void()> poll) { state_->poller = Poller(std::move(poll)); }

} // namespace devs
