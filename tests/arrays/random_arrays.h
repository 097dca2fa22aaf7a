#pragma once

#include "model/models.h"

#include <random>

namespace devs::test {

/// A random model with arrays, and the same model written out by the rules of the manual.
class RandomArrays {
public:
  explicit RandomArrays(unsigned seed) : random_(seed) {
    const int dimensions = below(3) + 1;
    Place shape(static_cast<std::size_t>(dimensions));
    std::ranges::generate(shape, [&] { return below(dimensions == 1 ? 6 : 3) + 1; });
    addSingle("first", "Atom");
    addArray("a", below(2) == 0 ? "Atom" : "Pair", shape);
    addSingle("fan", "Fan");
    addArray("b", below(2) == 0 ? "Atom" : "Pair", shape);
    for (int wire = 0; wire < 4; ++wire) {
      coupleArrays(below(2) == 0 ? "a" : "b", below(2) == 0 ? "a" : "b", shape);
    }
    coupleSingles();
  }

  [[nodiscard]] model::Model withArrays() const { return arrays_.model(); }
  [[nodiscard]] model::Model writtenOut() const { return plain_.model(); }

private:
  using Place = std::vector<int>;
  using Reaches = std::function<bool(int sender, int receiver)>;

  struct Level {
    [[nodiscard]] model::Model model() const {
      QStringList outputs;
      for (int number = 1; number <= 27; ++number) {
        outputs << QString("`out%1`").arg(number);
      }
      // An Atom's state depends on its draws, and on the order of all that it receives.
      return modelOf(
          "`Atom`: {`inputs`: [`in`], `outputs`: [`out`], `parameters`: {`id`: 0}, `clock`: `internal`, `script`: ["
          " `function init(p) return { hash = p.id, gap = random.integer(1, 3) } end`,"
          " `function ta(s) return s.gap end`, `function output(s) emit('out', s.hash) end`,"
          " `function external(s, e, bag) for _, x in bag:each() do s.hash = (s.hash * 31 + x) % 10007 end end`]},"
          "`Pair`: {`inputs`: [`in`], `outputs`: [`out`], `parameters`: {`id`: 0}, `components`: ["
          " {`name`: `x`, `type`: `Atom`, `parameters`: {`id`: `=id`}}, {`name`: `y`, `type`: `Atom`}],"
          " `couplings`: [{`from`: `in`, `to`: `x.in`}, {`from`: `x.out`, `to`: `y.in`}, {`from`: `y.out`, `to`: "
          "`out`}]},"
          "`Fan`: {`outputs`: [" +
              outputs.join(',') +
              "], `script`: [`function ta() return 2 end`,"
              " `function output() for n = 1, 27 do emit('out' .. n, n) end end`]},"
              "`Main`: {`outputs`: [`out`], `components`: [" +
              components.join(',') + "], `couplings`: [" + couplings.join(',') + "]}",
          ", `simulation`: {`until`: 6}");
    }
    void couple(const QString& from, const QString& to, const QString& keys = {}) {
      couplings << QString("{`from`: `%1`, `to`: `%2`%3}").arg(from, to, keys);
    }

    QStringList components;
    QStringList couplings;
  };

  int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  [[nodiscard]] int count() const { return static_cast<int>(places_.size()); }
  static QString listOf(const Place& numbers) {
    QStringList texts;
    for (const int number : numbers) {
      texts << QString::number(number);
    }
    return '[' + texts.join(',') + ']';
  }
  [[nodiscard]] QString member(const QString& array, int position) const {
    return array + listOf(places_.at(position)).replace(',', "][");
  }

  void addSingle(const QString& name, const QString& type) {
    arrays_.components << QString("{`name`: `%1`, `type`: `%2`}").arg(name, type);
    plain_.components << arrays_.components.last();
  }

  void addArray(const QString& name, const QString& type, const Place& shape) {
    places_ = {{}};
    for (const int size : shape) {
      for (const Place& start : std::exchange(places_, {})) {
        for (int index = 1; index <= size; ++index) {
          places_.push_back(start);
          places_.back().push_back(index);
        }
      }
    }
    const QString entry = "{`name`: `%1`, `type`: `%2`, `parameters`: {`id`: %3}%4}";
    const QString formula = QStringList{"i", "10 * j", "100 * k"}.first(std::ssize(shape)).join(" + ");
    arrays_.components << entry.arg(name, type, "`=" + formula + '`', ", `count`: " + listOf(shape));
    for (int position = 0; position < count(); ++position) {
      Place place = places_.at(position);
      place.resize(3);
      const int id = place[0] + 10 * place[1] + 100 * place[2];
      plain_.components << entry.arg(member(name, position), type, QString::number(id), "");
    }
  }

  /// Every offset of at most 1 in each index, for which `keeps` holds of the sum of their sizes.
  static std::vector<Place> nearOffsets(std::size_t dimensions, const std::function<bool(int)>& keeps) {
    std::vector<Place> offsets;
    for (int code = 0; code < std::pow(3, dimensions); ++code) {
      Place offset;
      int distance = 0;
      for (int rest = code; offset.size() < dimensions; rest /= 3) {
        offset.push_back(rest % 3 - 1);
        distance += std::abs(offset.back());
      }
      if (keeps(distance)) {
        offsets.push_back(offset);
      }
    }
    return offsets;
  }

  [[nodiscard]] Reaches byOffsets(const std::vector<Place>& offsets, const Place& shape, bool wraps) const {
    return [=, this](int sender, int receiver) {
      return std::ranges::any_of(offsets, [&](const Place& offset) {
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
          const int miss = places_.at(sender)[axis] + offset[axis] - places_.at(receiver)[axis];
          if ((wraps ? miss % shape[axis] : miss) != 0) {
            return false;
          }
        }
        return true;
      });
    };
  }

  std::pair<QString, Reaches> drawEdges() {
    const bool bothWays = below(2) == 0;
    const std::vector<Place> edges{{below(count()) + 1, below(count()) + 1}, {below(count()) + 1, below(count()) + 1}};
    const auto reaches = [=](int sender, int receiver) {
      return std::ranges::count(edges, Place{sender + 1, receiver + 1}) > 0 ||
             (bothWays && std::ranges::count(edges, Place{receiver + 1, sender + 1}) > 0);
    };
    return {QString("`edges`, `edges`: [%1, %2], `both_ways`: %3")
                .arg(listOf(edges[0]), listOf(edges[1]), bothWays ? "true" : "false"),
            reaches};
  }

  std::pair<QString, Reaches> drawPattern(const Place& shape, bool isOneArray) {
    const bool wraps = below(2) == 0;
    const QString wrap = wraps ? ", `wrap`: true" : "";
    Place offset(shape.size());
    std::ranges::generate(offset, [&] { return below(7) - 3; });
    switch (below(shape.size() == 1 ? 7 : 6)) {
    case 0:
      return {"`same`", std::equal_to<>()};
    case 1:
      return {"`all`", [=](int sender, int receiver) { return !isOneArray || sender != receiver; }};
    case 2:
      return {"`moore`" + wrap, byOffsets(nearOffsets(shape.size(), [](int sum) { return sum > 0; }), shape, wraps)};
    case 3:
      return {"`von-neumann`" + wrap,
              byOffsets(nearOffsets(shape.size(), [](int sum) { return sum == 1; }), shape, wraps)};
    case 4:
      return {"`offsets`, `offsets`: [" + listOf(offset) + ']' + wrap, byOffsets({offset}, shape, wraps)};
    case 5:
      return drawEdges();
    default:
      return {"`next`" + wrap, byOffsets({{1}}, shape, wraps)};
    }
  }

  void coupleArrays(const QString& from, const QString& to, const Place& shape) {
    const auto [pattern, reaches] = drawPattern(shape, from == to);
    arrays_.couple(from + ".out", to + ".in", ", `pattern`: " + pattern);
    for (int sender = 0; sender < count(); ++sender) {
      for (int receiver = 0; receiver < count(); ++receiver) {
        if (reaches(sender, receiver)) {
          plain_.couple(member(from, sender) + ".out", member(to, receiver) + ".in");
        }
      }
    }
  }

  void coupleSingles() {
    arrays_.couple("first.out", "a.in");
    arrays_.couple("fan.out#", "b.in");
    arrays_.couple("b.out", "out");
    for (int position = 0; position < count(); ++position) {
      plain_.couple("first.out", member("a", position) + ".in");
      plain_.couple("fan.out" + QString::number(position + 1), member("b", position) + ".in");
      plain_.couple(member("b", position) + ".out", "out");
    }
    const QString one = member("a", below(count())) + ".out";
    arrays_.couple(one, "first.in");
    plain_.couple(one, "first.in");
  }

  std::mt19937 random_;
  std::vector<Place> places_;
  Level arrays_;
  Level plain_;
};

} // namespace devs::test
