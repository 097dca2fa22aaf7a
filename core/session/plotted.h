#pragma once

#include "model/model.h"
#include "session/member_watch.h"

/// What a model's plots need of a run.
namespace devs {

/// Whether it is a grid or a network view.
bool showsMembers(const model::Plot& plot);
/// Empty for any other plot, or one with no variable yet.
std::optional<MemberKey> memberKeyOf(const model::Plot& plot);

/// More lines could not be told apart.
inline constexpr std::size_t mostPlottedMembers = 24;
/// A series of every member of an array becomes one for each, if they are few and `network` is not null.
std::vector<model::Series> seriesToRecord(const model::Plot& plot, const Network* network);

} // namespace devs
