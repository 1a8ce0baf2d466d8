#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "gui/viewer_options.h"
#include "gui/window/presenters/texture.h"
#include "render/frame.h"

namespace isolens::gui {

/// Brings frames into a texture. It lives on the window's thread, and dies before the OpenGL context.
class Presenter {
 public:
  Presenter() = default;
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;
  virtual ~Presenter() = default;

  /// Returns "interop" or "copy".
  virtual std::string_view name() const = 0;
  virtual std::string description() const = 0;

  /// No other thread may use the back end's stream meanwhile. The frame is not needed afterwards.
  /// Throws kernels::BackendError.
  virtual void present(const Frame& frame) = 0;
  /// The first row is the top one.
  virtual const Texture& texture() const = 0;
};

/// Picks the best path that works. Throws kernels::BackendError if interop was asked for by name and fails.
std::unique_ptr<Presenter> make_presenter(PresentPath path, const kernels::Backend& backend);

/// Uses `preferred` until it fails on a frame that `fallback` can show.
std::unique_ptr<Presenter> with_fallback(std::unique_ptr<Presenter> preferred,
                                         std::unique_ptr<Presenter> fallback);

}  // namespace isolens::gui
