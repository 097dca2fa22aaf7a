#pragma once

#include "model/model.h"

namespace devs::model {

/// A state diagram as a script.
struct DiagramCode {
  /// The phase or arrow that something belongs to, with its place in words: "arrow 3". Both may be empty.
  struct Owner {
    Id item = 0;
    std::string words{};
  };
  struct Mistake {
    Owner owner;
    std::string reason;
  };
  enum class Purpose : std::uint8_t { Reading, Running };

  /// For running, the code also reports each arrow that it takes. The lines and the trace are the same.
  DiagramCode(const Model& model, const Type& type, Purpose purpose);

  /// For a line from 1, or any other number.
  [[nodiscard]] Owner ownerOf(int line) const;

  std::string source;
  std::vector<Owner> lines;
  /// With any, the source is only for the eye.
  std::vector<Mistake> mistakes;
};

/// A type's script, or that of its diagram. Empty for a coupled type.
std::string luaOf(const Model& model, const Type& type);

/// The phases that cannot be reached, the arrows that cannot be taken, and the holds that lead nowhere.
std::vector<DiagramCode::Mistake> doubtsAbout(const StateDiagram& diagram);
DiagramCode::Owner ownerFor(const Phase& phase);
DiagramCode::Owner ownerFor(const StateDiagram& diagram, const Arrow& arrow);

} // namespace devs::model
