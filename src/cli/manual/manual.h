// The reference pages and the shells' completions, all made from the lists of commands and flags.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/flag_table.h"

namespace isolens::cli {

std::string man_page();
/// This is docs/reference/flags.md.
std::string markdown_page();
std::string bash_completions();
std::string zsh_completions();
std::string fish_completions();

/// The window's comes first.
std::vector<const Command*> all_commands();
std::vector<CommandFlag> listed_flags(const Command& command);
/// Returns the listed flags of a command, less the groups that several commands share.
std::vector<CommandFlag> own_listed_flags(const Command& command);
/// Returns the listed flags of those shared groups.
std::vector<CommandFlag> shared_listed_flags();

std::string replaced(std::string_view text, char letter, std::string_view replacement);

}  // namespace isolens::cli
