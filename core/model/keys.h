#pragma once

#include "model/model.h"

#include <array>
#include <string_view>
#include <tuple>

/// The keys of the file, in the order they are saved. The reader, the writer and the check all follow these tables.
namespace devs::model {

inline constexpr std::string_view formatName = "devs-studio";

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
                                              Key{"count", &Component::count},
                                              Key{"dynamic", &Component::dynamic},
                                              Key{"parameters", &Component::parameters},
                                              Key{"members", &Component::members},
                                              Key{"confluence", &Component::confluence},
                                              Key{"stream", &Component::stream},
                                              Key{"stream_path", &Component::streamPath},
                                              Key{"position", &Component::position},
                                              Key{"flipped", &Component::flipped}};
template <>
inline constexpr std::tuple keysOf<Coupling>{
    Key{"from", &Coupling::from, Saved::Always}, Key{"to", &Coupling::to, Saved::Always},
    Key{"pattern", &Coupling::pattern},          Key{"wrap", &Coupling::wrap},
    Key{"offsets", &Coupling::offsets},          Key{"edges", &Coupling::edges},
    Key{"both_ways", &Coupling::bothWays},       Key{"bends", &Coupling::bends}};
template <>
inline constexpr std::tuple keysOf<Note>{Key{"text", &Note::text, Saved::Always},
                                         Key{"position", &Note::position, Saved::Always}, Key{"width", &Note::width}};
template <>
inline constexpr std::tuple keysOf<Terminal>{Key{"side", &Terminal::side, Saved::Always},
                                             Key{"port", &Terminal::port, Saved::Always},
                                             Key{"position", &Terminal::position, Saved::Always}};
template <>
inline constexpr std::tuple keysOf<Origin>{Key{"folder", &Origin::folder}, Key{"owner", &Origin::owner},
                                           Key{"type", &Origin::type, Saved::Always}, Key{"digest", &Origin::digest}};
template <>
inline constexpr std::tuple keysOf<Phase>{Key{"name", &Phase::name, Saved::Always}, Key{"hold", &Phase::hold},
                                          Key{"position", &Phase::position}};
template <>
inline constexpr std::tuple keysOf<Arrow>{
    Key{"from", &Arrow::from, Saved::Always}, Key{"to", &Arrow::to, Saved::Always},  Key{"input", &Arrow::input},
    Key{"whole_bag", &Arrow::takesBag},       Key{"guard", &Arrow::guard},           Key{"outputs", &Arrow::outputs},
    Key{"actions", &Arrow::actions},          Key{"keep_timer", &Arrow::keepsTimer}, Key{"bend", &Arrow::bend}};
template <>
inline constexpr std::tuple keysOf<StateDiagram>{Key{"variables", &StateDiagram::variables},
                                                 Key{"phases", &StateDiagram::phases, Saved::Always},
                                                 Key{"arrows", &StateDiagram::arrows}};
template <>
inline constexpr std::tuple keysOf<Test>{Key{"name", &Test::name, Saved::Always},
                                         Key{"type", &Test::type},
                                         Key{"parameters", &Test::parameters},
                                         Key{"confluence", &Test::confluence},
                                         Key{"until", &Test::until},
                                         Key{"tolerance", &Test::tolerance},
                                         Key{"input", &Test::input},
                                         Key{"expect", &Test::expect}};
template <>
inline constexpr std::tuple keysOf<Type>{Key{"description", &Type::description},
                                         Key{"copied_from", &Type::origin},
                                         Key{"inputs", &Type::inputs},
                                         Key{"outputs", &Type::outputs},
                                         Key{"parameters", &Type::parameters},
                                         Key{"confluence", &Type::confluence},
                                         Key{"clock", &Type::clock},
                                         Key{"strict_mealy", &Type::strictMealy},
                                         Key{"invariant", &Type::invariant},
                                         Key{"module", &Type::module},
                                         Key{"script", &Type::script, Saved::AsLines},
                                         Key{"diagram", &Type::diagram},
                                         Key{"components", &Type::components},
                                         Key{"couplings", &Type::couplings},
                                         Key{"terminals", &Type::terminals},
                                         Key{"notes", &Type::notes}};
template <>
inline constexpr std::tuple keysOf<Simulation>{Key{"unit", &Simulation::unit},
                                               Key{"start", &Simulation::start},
                                               Key{"until", &Simulation::until},
                                               Key{"warmup", &Simulation::warmup},
                                               Key{"seed", &Simulation::seed},
                                               Key{"resolution", &Simulation::resolution},
                                               Key{"max_rounds", &Simulation::maxRounds},
                                               Key{"max_messages", &Simulation::maxMessages},
                                               Key{"strict_mealy", &Simulation::strictMealy}};
template <>
inline constexpr std::tuple keysOf<Series>{Key{"address", &Series::address, Saved::Always},
                                           Key{"source", &Series::source}, Key{"name", &Series::name},
                                           Key{"line", &Series::line}};
template <>
inline constexpr std::tuple keysOf<Measured>{Key{"name", &Measured::name, Saved::Always}, Key{"line", &Measured::line},
                                             Key{"points", &Measured::points, Saved::Always}};
template <>
inline constexpr std::tuple keysOf<ReferenceLine>{Key{"value", &ReferenceLine::value, Saved::Always},
                                                  Key{"label", &ReferenceLine::label}};
template <>
inline constexpr std::tuple keysOf<Axis>{Key{"title", &Axis::title},     Key{"unit", &Axis::unit},
                                         Key{"minimum", &Axis::minimum}, Key{"maximum", &Axis::maximum},
                                         Key{"log", &Axis::logarithmic}, Key{"lines", &Axis::lines}};
template <>
inline constexpr std::tuple keysOf<Plot>{Key{"title", &Plot::title},   Key{"kind", &Plot::kind},
                                         Key{"series", &Plot::series}, Key{"x_axis", &Plot::x},
                                         Key{"y_axis", &Plot::y},      Key{"measured", &Plot::measured}};
template <>
inline constexpr std::tuple keysOf<Slider>{Key{"parameter", &Slider::parameter, Saved::Always},
                                           Key{"minimum", &Slider::minimum, Saved::Always},
                                           Key{"maximum", &Slider::maximum, Saved::Always}, Key{"step", &Slider::step}};
template <>
inline constexpr std::tuple keysOf<Breakpoint>{
    Key{"kind", &Breakpoint::kind, Saved::Always}, Key{"address", &Breakpoint::address, Saved::Always},
    Key{"condition", &Breakpoint::condition}, Key{"enabled", &Breakpoint::enabled}};
template <>
inline constexpr std::tuple keysOf<Scenario>{Key{"name", &Scenario::name, Saved::Always},
                                             Key{"set", &Scenario::settings}};
template <>
inline constexpr std::tuple keysOf<Optimisation>{Key{"vary", &Optimisation::factors},
                                                 Key{"minimise", &Optimisation::minimise},
                                                 Key{"maximise", &Optimisation::maximise},
                                                 Key{"subject_to", &Optimisation::constraints},
                                                 Key{"indifference", &Optimisation::indifference},
                                                 Key{"replications", &Optimisation::replications}};
template <>
inline constexpr std::tuple keysOf<Experiment>{Key{"responses", &Experiment::responses},
                                               Key{"sweeps", &Experiment::sweeps},
                                               Key{"replications", &Experiment::replications},
                                               Key{"warmup", &Experiment::warmup},
                                               Key{"scenarios", &Experiment::scenarios},
                                               Key{"precision", &Experiment::precision},
                                               Key{"max_replications", &Experiment::maxReplications},
                                               Key{"over_time", &Experiment::overTime},
                                               Key{"optimise", &Experiment::optimisation}};
template <>
inline constexpr std::tuple keysOf<Model>{Key{"root", &Model::root, Saved::Always},
                                          Key{"simulation", &Model::simulation},
                                          Key{"types", &Model::types, Saved::Always},
                                          Key{"plots", &Model::plots},
                                          Key{"sliders", &Model::sliders},
                                          Key{"breakpoints", &Model::breakpoints},
                                          Key{"experiment", &Model::experiment},
                                          Key{"tests", &Model::tests}};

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
template <>
inline constexpr std::array<std::string_view, 5> wordsOf<LineStyle>{"solid", "dashed", "dotted", "dash-dotted",
                                                                    "points"};
template <>
inline constexpr std::array<std::string_view, 7> wordsOf<Pattern>{"same",    "next", "von-neumann", "moore",
                                                                  "offsets", "all",  "edges"};
template <> inline constexpr std::array<std::string_view, 2> wordsOf<Side>{"input", "output"};

} // namespace devs::model
