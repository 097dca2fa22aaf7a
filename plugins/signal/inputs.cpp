#include "inputs.h"

#include <devs/network.h>

namespace devs::qss {

namespace {

/// The items of a note on a signal's accuracy.
enum NoteItem : std::uint8_t { NotedSignal, NotedError, NotedBound, NotedLifetime, NotedOutput };

} // namespace

[[gnu::noinline]] void emitWithAccuracy(Context& context, const Plan& plan, Value signal, const Accuracy& accuracy,
                                        PortIndex output) {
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
      inputs_(count) {
  for (const Plan::Origin& forerunner : plan_->forerunners) {
    inputs_[forerunner.input].forerunner = forerunner.sender;
  }
}

[[gnu::noinline]] void Inputs::collectNotes(const Bag& bag) {
  for (const Plan::Origin& origin : plan_->origins) {
    for (const Message& message : bag) {
      if (message.port == linkPort_ && message.sender == origin.sender &&
          message.value.items()[NotedOutput].integer() == origin.output) {
        inputs_[origin.input].notes.push_back(message.value);
      }
    }
  }
}

bool Inputs::receive(const Environment& environment, const Bag& bag) {
  const bool takesNotes = !plan_->origins.empty();
  if (takesNotes) {
    collectNotes(bag);
  }
  bool needsAnswer = false;
  for (const Message& message : bag) {
    if (message.port < inputs_.size()) {
      Input& input = inputs_[message.port];
      input.curve.receive(environment, message);
      if (takesNotes) {
        takeNote(environment, input, message.value);
      }
      hasReceived_ = true;
      needsAnswer = needsAnswer || message.sender != input.forerunner;
    }
  }
  return needsAnswer;
}

[[gnu::noinline]] void Inputs::takeNote(const Environment& environment, Input& input, const Value& signal) {
  input.accuracy = {};
  const auto found =
      std::ranges::find_if(input.notes, [&](const Value& note) { return note.items()[NotedSignal] == signal; });
  if (found != input.notes.end()) {
    const std::span<const Value> note = found->items();
    input.accuracy = {note[NotedError].number(), note[NotedBound].number(),
                      later(environment.now(), note[NotedLifetime].integer())};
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
