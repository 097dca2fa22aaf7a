#pragma once

#include "model/model.h"

#include <array>
#include <string_view>
#include <tuple>

/// The keys of the file, in the order they are saved. The reader, the writer and the check all follow these tables.
namespace devs::model {

inline constexpr std::string_view formatName = "devs-studio";
inline constexpr int formatVersion = 1;

enum class Saved : std::uint8_t { IfSet, Always, AsLines };

template <class Owner, class Member> struct Key {
  constexpr Key(std::string_view keyName, Member Owner::* keyMember, Saved how = Saved::IfSet)
      : name(keyName), member(keyMember), saved(how) {}

  [[nodiscard]] bool isSet(const Owner& owner) const {
    static const Owner defaults{};
    return !(owner.*member == defaults.*member);
  }

  std::string_view name;
  Member Owner::* member;
  Saved saved;
};

template <class T> inline constexpr std::tuple<> keysOf{};

template <>
inline constexpr std::tuple keysOf<Component>{Key{"name", &Component::name, Saved::Always},
                                              Key{"type", &Component::type, Saved::Always},
                                              Key{"parameters", &Component::parameters},
                                              Key{"confluence", &Component::confluence},
                                              Key{"stream", &Component::stream},
                                              Key{"position", &Component::position},
                                              Key{"flipped", &Component::flipped}};
template <>
inline constexpr std::tuple keysOf<Coupling>{Key{"from", &Coupling::from, Saved::Always},
                                             Key{"to", &Coupling::to, Saved::Always}, Key{"bends", &Coupling::bends}};
template <>
inline constexpr std::tuple keysOf<Note>{Key{"text", &Note::text, Saved::Always},
                                         Key{"position", &Note::position, Saved::Always}, Key{"width", &Note::width}};
template <>
inline constexpr std::tuple keysOf<Terminal>{Key{"side", &Terminal::side, Saved::Always},
                                             Key{"port", &Terminal::port, Saved::Always},
                                             Key{"position", &Terminal::position, Saved::Always}};
template <>
inline constexpr std::tuple keysOf<Type>{Key{"description", &Type::description},
                                         Key{"inputs", &Type::inputs},
                                         Key{"outputs", &Type::outputs},
                                         Key{"parameters", &Type::parameters},
                                         Key{"confluence", &Type::confluence},
                                         Key{"clock", &Type::clock},
                                         Key{"script", &Type::script, Saved::AsLines},
                                         Key{"components", &Type::components},
                                         Key{"couplings", &Type::couplings},
                                         Key{"terminals", &Type::terminals},
                                         Key{"notes", &Type::notes}};
template <>
inline constexpr std::tuple keysOf<Simulation>{
    Key{"until", &Simulation::until}, Key{"seed", &Simulation::seed}, Key{"resolution", &Simulation::resolution},
    Key{"max_rounds", &Simulation::maxRounds}, Key{"max_messages", &Simulation::maxMessages}};
template <>
inline constexpr std::tuple keysOf<Series>{Key{"address", &Series::address, Saved::Always},
                                           Key{"source", &Series::source}};
template <>
inline constexpr std::tuple keysOf<Plot>{Key{"title", &Plot::title}, Key{"kind", &Plot::kind},
                                         Key{"series", &Plot::series}};
template <>
inline constexpr std::tuple keysOf<Breakpoint>{
    Key{"kind", &Breakpoint::kind, Saved::Always}, Key{"address", &Breakpoint::address, Saved::Always},
    Key{"condition", &Breakpoint::condition}, Key{"enabled", &Breakpoint::enabled}};
template <>
inline constexpr std::tuple keysOf<Experiment>{
    Key{"responses", &Experiment::responses}, Key{"sweeps", &Experiment::sweeps},
    Key{"replications", &Experiment::replications}, Key{"warmup", &Experiment::warmup}};
template <>
inline constexpr std::tuple keysOf<Model>{
    Key{"root", &Model::root, Saved::Always},   Key{"simulation", &Model::simulation},
    Key{"types", &Model::types, Saved::Always}, Key{"plots", &Model::plots},
    Key{"breakpoints", &Model::breakpoints},    Key{"experiment", &Model::experiment}};

template <class T>
concept HasKeys = requires(T owner) { owner.unknown; };

template <HasKeys T, class Visit> void forEachKey(Visit visit) {
  std::apply([&](const auto&... key) { (visit(key), ...); }, keysOf<T>);
}

/// The file's word for each value of an enumeration.
template <class Enum> inline constexpr std::array<std::string_view, 0> wordsOf{};
template <>
inline constexpr std::array<std::string_view, 3> wordsOf<Confluence>{"internal-first", "external-first", "custom"};
template <> inline constexpr std::array<std::string_view, 2> wordsOf<Clock>{"transition", "internal"};
template <> inline constexpr std::array<std::string_view, 2> wordsOf<Side>{"input", "output"};

} // namespace devs::model
