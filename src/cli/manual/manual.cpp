#include "cli/manual/manual.h"

namespace isolens::cli {

std::vector<const Command*> all_commands() {
  std::vector<const Command*> commands(named_commands().begin(), named_commands().end());
  commands.insert(commands.begin(), &view_command);
  return commands;
}

std::vector<CommandFlag> listed_flags(const Command& command) {
  std::vector<CommandFlag> flags = flags_of(command);
  std::erase_if(flags, [](const CommandFlag& flag) { return flag.help.empty(); });
  return flags;
}

std::vector<CommandFlag> own_listed_flags(const Command& command) {
  Command own = command;
  own.flags = {.json = command.flags.json, .window = command.flags.window, .backend = false, .input = false};
  return listed_flags(own);
}

std::vector<CommandFlag> shared_listed_flags() {
  return listed_flags({.flags = {.surface = true, .picture = true}});
}

std::string replaced(std::string_view text, char letter, std::string_view replacement) {
  std::string result;
  for (const char next : text) result += next == letter ? replacement : std::string_view(&next, 1);
  return result;
}

}  // namespace isolens::cli
