#include "inputs.h"

#include <devs/network.h>

namespace devs::qss {

namespace {

/// The items of a note on a signal's accuracy.
enum NoteItem : std::uint8_t { NotedSignal, NotedError, NotedBound, NotedLifetime, NotedOutput };

bool comesFrom(const Message& note, const Plan::Origin& origin) {
  return note.sender == origin.sender && note.value.items()[NotedOutput].integer() == origin.output;
}

Accuracy accuracyIn(const Value& note, const Environment& environment) {
  const std::span<const Value> items = note.items();
  return {items[NotedError].number(), items[NotedBound].number(),
          later(environment.now(), items[NotedLifetime].integer())};
}

} // namespace

[[gnu::noinline]] void emitWithAccuracy(Context& context, const Plan& plan, Piece curve, Accuracy accuracy,
                                        PortIndex output) {
  Value signal = toValue(curve);
  const Ticks lifetime = std::max<Ticks>(remaining(accuracy.horizon, context.now()), 0);
  const Value note = Value::list({signal, accuracy.error, accuracy.bound, lifetime, output});
  for (const auto& [link, read] : plan.readers) {
    if (read == output) {
      context.emit(link, note);
    }
  }
  context.emit(output, std::move(signal));
}

Inputs::Inputs(const Environment& environment, std::size_t count)
    : plan_(&planOf(environment)),
      linkPort_(static_cast<PortIndex>(environment.network().ports(environment.component()).inputs.size())),
      takesNotes_(!plan_->origins.empty()), count_(count), inputs_(count) {
  for (const Plan::Origin& forerunner : plan_->forerunners) {
    inputs_[forerunner.input].forerunner = forerunner.sender;
  }
}

[[gnu::noinline]] void Inputs::collectNotes(const Bag& bag) {
  for (const Plan::Origin& origin : plan_->origins) {
    for (const Message& message : bag) {
      if (message.port == linkPort_ && comesFrom(message, origin)) {
        inputs_[origin.input].notes.push_back(message.value);
      }
    }
  }
}

inline bool Inputs::take(const Environment& environment, const Message& message) {
  Input& input = inputs_[message.port];
  input.curve.receive(environment, message);
  mostTerms_ = std::max(mostTerms_, input.curve.polynomial.size);
  hasReceived_ = true;
  return message.sender != input.forerunner;
}

bool Inputs::receive(const Environment& environment, const Bag& bag) {
  if (takesNotes_ || bag.size() != 1) {
    return receiveAny(environment, bag);
  }
  const Message& only = *bag.begin();
  return only.port < count_ && take(environment, only);
}

/// Whether a note is on that signal and for its input alone, while no earlier note waits there.
bool Inputs::isNoteOn(const Message& note, const Message& signal) const {
  if (note.port != linkPort_ || signal.port >= count_ || !inputs_[signal.port].notes.empty()) {
    return false;
  }
  bool isMeant = false;
  for (const Plan::Origin& origin : plan_->origins) {
    if (comesFrom(note, origin)) {
      if (isMeant || origin.input != signal.port) {
        return false;
      }
      isMeant = true;
    }
  }
  return isMeant && note.value.items()[NotedSignal] == signal.value;
}

[[gnu::noinline, gnu::flatten]] bool Inputs::receiveAny(const Environment& environment, const Bag& bag) {
  // A note nearly always comes just before its signal, and then need not be kept.
  if (const Message* first = bag.begin(); bag.size() == 2 && isNoteOn(first[0], first[1])) {
    const bool needsAnswer = take(environment, first[1]);
    inputs_[first[1].port].accuracy = accuracyIn(first[0].value, environment);
    return needsAnswer;
  }
  collectNotes(bag);
  bool needsAnswer = false;
  for (const Message& message : bag) {
    if (message.port < count_) {
      needsAnswer |= take(environment, message);
      if (takesNotes_) {
        takeNote(environment, inputs_[message.port], message.value);
      }
    }
  }
  return needsAnswer;
}

[[gnu::noinline]] void Inputs::takeNote(const Environment& environment, Input& input, const Value& signal) {
  input.accuracy = {};
  const auto found =
      std::ranges::find_if(input.notes, [&](const Value& note) { return note.items()[NotedSignal] == signal; });
  if (found != input.notes.end()) {
    input.accuracy = accuracyIn(*found, environment);
    input.notes.erase(found);
  }
}

Accuracy Inputs::accuracy(const Environment& environment, std::size_t input) const {
  Accuracy accuracy = inputs_[input].accuracy;
  if (environment.now() != inputs_[input].curve.since) {
    accuracy.error = accuracy.bound;
  }
  return accuracy;
}

bool Inputs::areExact() const { return std::ranges::all_of(inputs_, &Accuracy::isExact, &Input::accuracy); }

} // namespace devs::qss
