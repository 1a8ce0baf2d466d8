#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <utility>

namespace isolens::os {

/// Tells whether a program on this machine has written to some files and has yet to close them. It knows of
/// no write from before their folder was first followed, and of none at all where the system does not tell.
class UnclosedWrites {
 public:
  UnclosedWrites();
  UnclosedWrites(const UnclosedWrites&) = delete;
  UnclosedWrites& operator=(const UnclosedWrites&) = delete;
  ~UnclosedWrites();

  /// Follows these files in place of any earlier ones. They need not be there yet, and may be symbolic links.
  void follow(std::span<const std::filesystem::path> files);
  bool has_any();

 private:
  /// A file is known by its folder's watch and its name.
  using Place = std::pair<int, std::string>;

  void take_events();

  int descriptor_ = -1;
  std::set<Place> followed_, unclosed_;
};

}  // namespace isolens::os
