#include "gui/window/commands.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "gui/workspace.h"

namespace isolens::gui {

bool has_volume(const Workspace& workspace) { return workspace.session.has_volume(); }

bool has_surface(const Workspace& workspace) { return workspace.session.has_surface(); }

bool can_make_meshes(const Workspace& workspace) { return has_meshes(workspace.session.scene); }

bool has_stored_volumes(const Workspace& workspace) { return can_be_stored(workspace.session.scene); }

void run_command(Workspace& workspace, std::string_view name) {
  const std::span<const Command> commands = workspace.chrome.commands.all();
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) throw std::logic_error("the window has no command " + std::string(name));
  if (command->is_available(workspace)) command->run(workspace);
}

}  // namespace isolens::gui
