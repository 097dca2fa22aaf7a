#include "boxed_behaviour.h"

#include "topology.h"

namespace devs::detail {
namespace {

class BoxedBehaviour final : public Behaviour {
public:
  BoxedBehaviour(std::unique_ptr<Behaviour> inner, std::size_t stateSize)
      : inner_(std::move(inner)), cells_(stateSize / sizeof(Cell) + 1) {}

  void construct(void* state, const Setup& setup) override {
    auto box = std::make_unique<Cell[]>(cells_);
    inner_->construct(box.get(), setup);
    new (state) Cell*(box.release());
  }
  void copy(void* state, const void* original) override {
    auto box = std::make_unique<Cell[]>(cells_);
    inner_->copy(box.get(), open(original));
    new (state) Cell*(box.release());
  }
  void destroy(void* state) noexcept override {
    inner_->destroy(open(state));
    delete[] open(state);
  }

  Ticks ta(const void* state, const Environment& environment) override { return inner_->ta(open(state), environment); }
  void output(const void* state, Output& output) override { inner_->output(open(state), output); }
  void internal(void* state, Context& context) override { inner_->internal(open(state), context); }
  void external(void* state, Context& context, Ticks elapsed, const Bag& bag) override {
    inner_->external(open(state), context, elapsed, bag);
  }
  void confluent(void* state, Context& context, Ticks elapsed, const Bag& bag) override {
    inner_->confluent(open(state), context, elapsed, bag);
  }
  void setParameter(void* state, const Environment& environment, PortIndex parameter, const Value& value) override {
    inner_->setParameter(open(state), environment, parameter, value);
  }

  void readState(const void* state, const Resolution& resolution, std::vector<Variable>& into, Detail detail) override {
    inner_->readState(open(state), resolution, into, detail);
  }
  int variableIndex(std::string_view name) override { return inner_->variableIndex(name); }
  Value readVariable(const void* state, const Resolution& resolution, int index) override {
    return inner_->readVariable(open(state), resolution, index);
  }
  Value readPart(const void* state, const Resolution& resolution, int index,
                 std::span<const std::string> path) override {
    return inner_->readPart(open(state), resolution, index, path);
  }
  std::size_t bytes(const void* state) override { return cells_ * sizeof(Cell) + inner_->bytes(open(state)); }
  Value contents(const void* state, const Resolution& resolution) override {
    return inner_->contents(open(state), resolution);
  }

private:
  static Cell* open(const void* state) { return *static_cast<Cell* const*>(state); }

  std::unique_ptr<Behaviour> inner_;
  std::size_t cells_;
};

} // namespace

std::unique_ptr<Behaviour> boxBehaviour(std::unique_ptr<Behaviour> inner, std::size_t stateSize) {
  return std::make_unique<BoxedBehaviour>(std::move(inner), stateSize);
}

} // namespace devs::detail
