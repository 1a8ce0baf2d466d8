#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gui/viewer_options.h"
#include "io/scene/open_scene.h"
#include "render/backend_choice.h"
#include "scene/fields/settings.h"

namespace isolens::cli {

struct Command;

/// A command line that is well formed. Each command reads only the members that its flags set.
struct Arguments {
  const Command* command = nullptr;
  /// There are as many as the command takes.
  std::vector<std::string> inputs;
  std::optional<std::string> output;
  ReadOptions read_options;
  std::vector<AddedVolume> additions;
  SceneSettings settings;
  BackendChoice backend;
  bool json = false;
  bool allows_network = false;
  Defaults defaults = Defaults::command_line;
  /// The camera is to frame what is drawn.
  bool fits_view = false;

  gui::PresentPath present = gui::PresentPath::automatic;

  /// This lists each use of the command's own flags, in order. A switch has an empty value.
  std::multimap<std::string, std::string, std::less<>> own;

  bool has(std::string_view flag) const { return own.contains(flag); }
  std::vector<std::string> all(std::string_view flag) const;
  /// Returns the last one that was given.
  std::optional<std::string> value(std::string_view flag) const;
};

/// `words` leaves out the program's name. Returns nothing once it has answered --help or --version.
/// Throws UsageError.
std::optional<Arguments> parse_arguments(std::span<const std::string> words);

}  // namespace isolens::cli
