// The paths for frames in device memory. They exist only in builds with CUDA. `backend` must outlive them.
#pragma once

#include "gui/window/presenters/presenter.h"

namespace isolens::gui {

/// Tries the path on a few pixels first, and throws kernels::BackendError with the reason if it does not
/// work.
std::unique_ptr<Presenter> make_interop_presenter(const kernels::Backend& backend);
std::unique_ptr<Presenter> make_pinned_copy_presenter(const kernels::Backend& backend);

}  // namespace isolens::gui
