#pragma once

#include "model/check.h"
#include "model/nearest.h"

#include <functional>
#include <unordered_set>

namespace devs::model {

/// A key of the file, with what is needed to sort faults into file order and to select the culprit.
struct Place {
  enum class Section : std::uint8_t { Head, Components, Couplings, Tail };

  std::string key{};
  const Type* type = nullptr;
  Section section = Section::Head;
  std::size_t index = 0;
  Id item = 0;

  static Place of(const Type& type);
  static Place of(const Type& type, const Component& component);
  static Place of(const Type& type, const Coupling& coupling);
  /// The place of a key or an item within this one.
  Place operator/(std::string_view name) const;
  Place operator[](std::size_t position) const;
};

std::string quote(std::string_view name);

/// Collects faults in any order, each once.
class Faults {
public:
  void error(Place place, std::string message, int line = 0);
  void warning(Place place, std::string message);
  [[nodiscard]] std::vector<Fault> inFileOrder() const;

  /// "; did you mean …?" for the nearest of `candidates`, or nothing. The work spent on hints is bounded, so that
  /// a huge file that is wrong throughout is still checked in linear time.
  template <class Range, class Name = std::identity>
  std::string hint(std::string_view misspelt, const Range& candidates, Name name = {}) {
    NearestName nearest(misspelt);
    if (comparisons_ < maxComparisons) {
      comparisons_ += std::size(candidates);
      for (const auto& candidate : candidates) {
        nearest.offer(std::invoke(name, candidate));
      }
    }
    return nearest.hint();
  }

private:
  static constexpr std::size_t maxComparisons = 1'000'000;

  struct Entry {
    Place place;
    Fault::Severity severity;
    std::string message;
    int line;
  };
  void add(Entry entry);

  std::vector<Entry> entries_;
  std::unordered_set<std::string> reported_;
  std::size_t comparisons_ = 0;
};

} // namespace devs::model
