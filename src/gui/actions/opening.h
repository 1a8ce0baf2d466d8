// Opening volumes and scenes, and taking in what has been loaded or reloaded.
#pragma once

#include <span>
#include <string>

#include "volume/read_options.h"

namespace isolens::gui {

struct Workspace;

/// Opens a volume, a scene or a built-in sample. The open scene stays until the new one has loaded. Opening
/// the present volume's source with other options keeps the view, as far as it suits the new data.
void open_input(Workspace& workspace, const std::string& input, const ReadOptions& options = {},
                bool allows_network = false);
/// Several files are the frames or the slices of one volume.
void open_dropped(Workspace& workspace, std::span<const std::string> paths);

/// Call this on each frame.
void take_opened_files(Workspace& workspace);

}  // namespace isolens::gui
