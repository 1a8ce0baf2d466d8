#include "cli/commands/commands.h"

#include <algorithm>
#include <array>

namespace isolens::cli {
namespace {

constexpr std::array commands{&info_command,    &mesh_command,  &labels_command, &render_command,
                              &convert_command, &test_command,  &fit_command,    &bench_command,
                              &doctor_command,  &manual_command};

}  // namespace

std::span<const Command* const> named_commands() { return commands; }

const Command* find_command(std::string_view name) {
  const auto found = std::ranges::find(commands, name, &Command::name);
  return found == commands.end() ? nullptr : *found;
}

}  // namespace isolens::cli
