// Read options settle what a file leaves open, or override what it says.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace isolens {

/// Holds the text as typed, by the name of a flag of `read_flags`.
using ReadOptions = std::map<std::string, std::string, std::less<>>;

/// Describes one way in which a file could have been read otherwise, such as another of its arrays.
struct ReadChoice {
  struct Alternative {
    /// This value of the flag picks it.
    std::string value;
    /// This is shown to people.
    std::string description;
  };

  std::string flag;
  std::vector<Alternative> alternatives;
  size_t chosen = 0;
};

}  // namespace isolens
