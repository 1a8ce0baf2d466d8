// What a file leaves open, or what the user overrides, when it is read.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace isolens {

/// Text as typed, by the name of a flag of `read_flags`.
using ReadOptions = std::map<std::string, std::string, std::less<>>;

/// One way in which a file could have been read otherwise, such as another of its arrays.
struct ReadChoice {
  struct Alternative {
    /// The flag's value that picks it.
    std::string value;
    /// For people.
    std::string description;
  };

  std::string flag;
  std::vector<Alternative> alternatives;
  size_t chosen = 0;
};

}  // namespace isolens
