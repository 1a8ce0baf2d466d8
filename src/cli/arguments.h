#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/scene_fields.h"
#include "gui/viewer.h"
#include "pipeline/backend_choice.h"

namespace isolens::cli {

struct Command;

/// A command line that is well formed. Each command reads only the members that its flags set.
struct Arguments {
  const Command* command = nullptr;
  /// As many as the command takes.
  std::vector<std::string> inputs;
  std::optional<std::string> output;
  std::optional<std::string> layers_file;
  SceneSettings settings;
  BackendChoice backend;
  bool json = false;

  gui::PresentPath present = gui::PresentPath::automatic;

  std::vector<std::string> stages;
  /// Zero lets the benchmark choose.
  int repeats = 0;
};

/// `words` leaves out the program's name. Returns nothing once it has answered --help or --version.
/// Throws UsageError.
std::optional<Arguments> parse_arguments(std::span<const std::string> words);

}  // namespace isolens::cli
