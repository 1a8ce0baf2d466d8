#pragma once

#include <functional>

namespace isolens::gui {

struct Workspace;

/// Returns what draws the false-colour views, and the list of the fragments under the pointer.
std::function<void(Workspace&)> make_inspector();

}  // namespace isolens::gui
