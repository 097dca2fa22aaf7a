#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace devs {

/// A refused edit, with a message for the user. The model may be half changed, so edit a draft, as Document does.
class EditError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// What an edit could not carry along and the user should be told, a sentence each.
using Notices = std::vector<std::string>;

} // namespace devs
