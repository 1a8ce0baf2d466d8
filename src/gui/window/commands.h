#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace isolens::gui {

struct Workspace;

bool has_volume(const Workspace& workspace);
bool has_surface(const Workspace& workspace);
bool can_make_meshes(const Workspace& workspace);
/// A scene file or a command cannot name a volume that is only in memory.
bool has_stored_volumes(const Workspace& workspace);
inline bool always(const Workspace& /*workspace*/) { return true; }

/// Something that a panel offers to the File menu, the keys and the other panels, such as opening its dialog.
struct Command {
  /// The parts of the File menu, from the top down.
  enum class Menu : uint8_t { none, scene, window };

  /// The name is also the label in the menu.
  const char* name;
  Menu menu = Menu::none;
  /// The words at the right of its row in the menu.
  std::string_view note;
  bool (*is_available)(const Workspace&) = has_volume;
  std::function<void(Workspace&)> run;
};

class Commands {
 public:
  void add(Command command) { commands_.push_back(std::move(command)); }
  std::span<const Command> all() const { return commands_; }

 private:
  std::vector<Command> commands_;
};

/// Does nothing while the command is not available. Throws std::logic_error if none has that name.
void run_command(Workspace& workspace, std::string_view name);

}  // namespace isolens::gui
