// Every flag of a command. The parser, --help, the man page and the completions all come from this.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/commands/commands.h"

namespace isolens::cli {

struct CommandFlag {
  /// They have their dashes, and the last is the usual one.
  std::vector<std::string> names;
  /// It is empty for a switch.
  std::string_view form;
  /// A flag with no help is left out of the lists.
  std::string_view help;
  std::string_view group;
  /// Throws UsageError.
  std::function<void(const std::string& value, Arguments& arguments)> take;
};

/// Those of one group stand together. --help and --version are not among them.
std::vector<CommandFlag> flags_of(const Command& command);

}  // namespace isolens::cli
