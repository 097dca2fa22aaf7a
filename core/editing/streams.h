#pragma once

#include "model/model.h"

#include <map>

/// A component's random numbers follow from its `stream`, which no edit gives to two siblings.
namespace devs {

/// For a component that is new to its type. It is drawn at random, since a name that is free here may be taken in
/// another copy of the file, and renaming keeps the stream.
std::string freshStream();

/// The keys of `moved` are the paths that components of one level had in `earlier`, and its values those that they have
/// in one level of `model`. Gives them back their streams, and changes no other atomic's. It does nothing, and returns
/// false, where a type on the way has several components, which would share those streams.
bool restoreStreams(model::Model& model, const model::Model& earlier, const std::map<std::string, std::string>& moved);
/// Makes the streams of `members` count from one level higher, where `outer` was the component that held them.
void liftStreams(std::vector<model::Component>& members, const model::Component& outer);

/// With no `stream`, the name stands for it. Throws EditError if a sibling has that stream.
void setStream(model::Type& owner, model::Id component, const std::optional<std::string>& stream);

} // namespace devs
