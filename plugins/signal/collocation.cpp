#include "collocation.h"

#include <numeric>

namespace devs::qss {
namespace {

constexpr double rootOfSix = 2.449489742783178;
constexpr std::array radauPoints{(4 - rootOfSix) / 10, (4 + rootOfSix) / 10, 1.0};
constexpr std::array<std::array<double, 3>, 3> radauWeights{
    {{(88 - 7 * rootOfSix) / 360, (296 - 169 * rootOfSix) / 1800, (-2 + 3 * rootOfSix) / 225},
     {(296 + 169 * rootOfSix) / 1800, (88 + 7 * rootOfSix) / 360, (-2 - 3 * rootOfSix) / 225},
     {(16 - rootOfSix) / 36, (16 + rootOfSix) / 36, 1.0 / 9}}};

/// A square matrix, factored with partial pivoting.
class Factored {
public:
  Factored(std::size_t size, const auto& entryAt) : rows_(size, std::vector<double>(size)), order_(size) {
    std::iota(order_.begin(), order_.end(), 0);
    for (std::size_t index = 0; index < size * size; ++index) {
      rows_[index / size][index % size] = entryAt(index / size, index % size);
    }
    for (std::size_t column = 0; column < size; ++column) {
      const auto pivot = std::ranges::max_element(std::span(rows_).subspan(column), {},
                                                  [&](const auto& row) { return std::abs(row[column]); });
      std::swap(order_[column], order_[static_cast<std::size_t>(&*pivot - rows_.data())]);
      std::swap(rows_[column], *pivot);
      for (std::vector<double>& row : std::span(rows_).subspan(column + 1)) {
        row[column] /= rows_[column][column];
        for (std::size_t other = column + 1; row[column] != 0 && other < size; ++other) {
          row[other] -= row[column] * rows_[column][other];
        }
      }
    }
  }

  [[nodiscard]] std::vector<double> solve(std::span<const double> right) const {
    std::vector<double> result(rows_.size());
    for (std::size_t row = 0; row < result.size(); ++row) {
      result[row] = right[order_[row]] - std::inner_product(result.data(), result.data() + row, rows_[row].data(), 0.0);
    }
    for (std::size_t row = result.size(); row-- > 0;) {
      result[row] -=
          std::inner_product(result.data() + row + 1, result.data() + result.size(), rows_[row].data() + row + 1, 0.0);
      result[row] /= rows_[row][row];
    }
    return result;
  }

private:
  std::vector<std::vector<double>> rows_;
  std::vector<std::size_t> order_;
};

/// Infinite if any is no number.
double largestShareOf(std::span<const double> errors, std::span<const double> quanta) {
  double largest = 0;
  for (std::size_t index = 0; index < errors.size(); ++index) {
    largest = std::isnan(errors[index]) ? infinity
                                        : std::max(largest, std::abs(errors[index]) / quanta[index % quanta.size()]);
  }
  return largest;
}

} // namespace

void evaluateLater(const System& system, std::span<const Terms> nodes, double time, std::span<Terms> into) {
  for (const Node input : system.inputs) {
    into[input][0] = polynomialOf(nodes[input]).at(time);
  }
  into[system.time][0] = system.time != 0 ? nodes[system.time][0] + time : 0;
  system.tape.evaluate<0>(into);
}

Collocation::Collocation(const System& system, std::span<const Terms> nodes)
    : system_(system), start_(nodes), trial_(nodes.begin(), nodes.end()), size_(system.states.size()),
      jacobian_(size_ * size_) {
  std::ranges::for_each(trial_, [](Terms& terms) { terms[1] = 0; });
  for (std::size_t column = 0; column < size_; ++column) {
    trial_[system.states[column].node][1] = 1;
    system.tape.evaluate<1>(trial_);
    for (std::size_t row = 0; row < size_; ++row) {
      jacobian_[row * size_ + column] = trial_[system.states[row].slope][1];
    }
    trial_[system.states[column].node][1] = 0;
  }
}

Collocation::Vector Collocation::slopesAt(double time, std::span<const double> moves) {
  for (std::size_t state = 0; state < size_; ++state) {
    trial_[system_.states[state].node][0] = start_[system_.states[state].node][0] + moves[state];
  }
  evaluateLater(system_, start_, time, trial_);
  Vector slopes(size_);
  std::ranges::transform(system_.states, slopes.begin(),
                         [this](const System::State& state) { return trial_[state.slope][0]; });
  return slopes;
}

/// Newton's method, with the Jacobian of the step's start.
bool Collocation::solveStages(std::span<const double> quanta) {
  constexpr int mostIterations = 12;
  constexpr double closeEnough = 1e-3;
  const Factored matrix(3 * size_, [this](std::size_t row, std::size_t column) {
    return (row == column ? 1 : 0) -
           duration_ * radauWeights[row / size_][column / size_] * jacobian_[row % size_ * size_ + column % size_];
  });
  moves_.assign(3 * size_, 0);
  double lastChange = infinity;
  for (int iteration = 0; iteration < mostIterations; ++iteration) {
    Vector residual(moves_.size());
    std::ranges::transform(moves_, residual.begin(), std::negate());
    for (std::size_t point = 0; point < 3; ++point) {
      const Vector slopes = slopesAt(radauPoints[point] * duration_, std::span(moves_).subspan(point * size_, size_));
      for (std::size_t index = 0; index < residual.size(); ++index) {
        residual[index] += duration_ * radauWeights[index / size_][point] * slopes[index % size_];
      }
    }
    const Vector correction = matrix.solve(residual);
    std::ranges::transform(moves_, correction, moves_.begin(), std::plus());
    const double change = largestShareOf(correction, quanta);
    if (change < closeEnough || (change >= lastChange && iteration > 1)) {
      return change < 0.1;
    }
    lastChange = change;
  }
  return false;
}

Terms Collocation::cubic(std::size_t state) const {
  // Newton's divided differences, through the start and the three points.
  const auto [first, second, third] = radauPoints;
  const double toFirst = moves_[state] / first;
  const double toSecond = (moves_[size_ + state] - moves_[state]) / (second - first);
  const double toThird = (moves_[2 * size_ + state] - moves_[size_ + state]) / (third - second);
  const double bend = (toSecond - toFirst) / second;
  const double twist = ((toThird - toSecond) / (third - first) - bend) / third;
  return {start_[system_.states[state].node][0], (toFirst - bend * first + twist * first * second) / duration_,
          (bend - twist * (first + second)) / (duration_ * duration_), twist / (duration_ * duration_ * duration_)};
}

double Collocation::attempt(double duration, std::span<const double> quanta) {
  duration_ = duration;
  if (!solveStages(quanta)) {
    return infinity;
  }
  // By how much the cubics miss the equations elsewhere, damped as the system would damp that.
  const double reach = 0.275 * duration;
  const Factored damping(size_, [&](std::size_t row, std::size_t column) {
    return (row == column ? 1 : 0) - reach * jacobian_[row * size_ + column];
  });
  double largest = 0;
  for (const double time : {0.0, 0.4 * duration, 0.86 * duration}) {
    Vector moves(size_);
    Vector defects(size_);
    for (std::size_t state = 0; state < size_; ++state) {
      const Polynomial curve = polynomialOf(cubic(state)).shifted(time);
      moves[state] = curve.c[0] - cubic(state)[0];
      defects[state] = curve.c[1];
    }
    std::ranges::transform(slopesAt(time, moves), defects, defects.begin(),
                           [&](double wanted, double had) { return reach * (wanted - had); });
    largest = std::max(largest, largestShareOf(damping.solve(defects), quanta));
  }
  return largest;
}

} // namespace devs::qss
