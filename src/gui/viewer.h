#pragma once

#include <string>

#include "io/scene/open_scene.h"
#include "render/backend_choice.h"
#include "scene/fields/scene_fields.h"

namespace isolens::gui {

/// How a picture reaches the screen.
enum class PresentPath : uint8_t { automatic, interop, copy };

struct ViewerOptions {
  /// Anything that `open_scene` takes. Empty for the default sample.
  std::string input;
  ReadOptions read_options;
  std::vector<AddedVolume> additions;
  /// Applied to the first scene.
  SceneSettings settings;
  BackendChoice backend;
  PresentPath present = PresentPath::automatic;
  bool embeds_scene = true;
};

/// There is no display, or it has no OpenGL 3.3. The message says which.
class NoDisplay : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Returns when the window closes. Throws NoDisplay, or kernels::BackendError when a back end or
/// a path that was asked for by name is not there.
void run_viewer(const ViewerOptions& options);

}  // namespace isolens::gui
