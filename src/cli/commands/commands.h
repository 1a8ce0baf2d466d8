// The one list of commands. A new command is a file that defines its Command, and a line in commands.cpp.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "base/flag.h"
#include "cli/arguments.h"

namespace isolens::cli {

/// The groups of flags that a command takes.
struct FlagGroups {
  bool json = false;
  bool surface = false;
  bool picture = false;
  bool window = false;
  bool backend = true;
  bool input = true;
  /// These are flags such as --add, which a command has only together with `surface`.
  bool more_volumes = true;
};

struct Command {
  /// The window's is empty.
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  /// These are whole lines, which --help prints.
  std::string_view examples;
  size_t min_inputs = 1;
  /// Where this is 1, several files become one input: a sequence.
  size_t max_inputs = 1;
  /// A command that leaves it empty has no --output.
  std::string_view output_help;
  FlagGroups flags;
  /// No other command shares these flags.
  std::span<const Flag> own_flags;
  /// Reports a failure by throwing.
  void (*run)(const Arguments& arguments) = nullptr;

  std::string invocation() const { return name.empty() ? "isolens" : "isolens " + std::string(name); }
};

extern const Command view_command;
extern const Command info_command;
extern const Command mesh_command;
extern const Command labels_command;
extern const Command render_command;
extern const Command convert_command;
extern const Command fit_command;
extern const Command bench_command;
extern const Command test_command;
extern const Command doctor_command;
extern const Command manual_command;

inline constexpr Flag no_scene_flag{"no-scene", "",
                                    "Leave the scene out of PNGs: it holds the volume's path."};

/// Returns all commands but the window, which has no name.
std::span<const Command* const> named_commands();
/// Returns null when there is none of that name.
const Command* find_command(std::string_view name);

}  // namespace isolens::cli
