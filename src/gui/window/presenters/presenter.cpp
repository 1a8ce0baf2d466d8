#include "gui/window/presenters/presenter.h"

#include <utility>

#include "gui/window/presenters/cuda_presenters.h"

namespace isolens::gui {
namespace {

class UploadPresenter final : public Presenter {
 public:
  std::string_view name() const override { return "copy"; }
  std::string description() const override {
    return "Each picture is uploaded from host memory to the display.";
  }
  void present(const Frame& frame) override {
    texture_.upload({frame.width, frame.height}, frame.pixels->data());
  }
  const Texture& texture() const override { return texture_; }

 private:
  Texture texture_;
};

class FallbackPresenter final : public Presenter {
 public:
  /// `preferred` is null when it has failed already.
  FallbackPresenter(std::unique_ptr<Presenter> preferred, std::unique_ptr<Presenter> fallback,
                    std::string failure)
      : preferred_(std::move(preferred)), fallback_(std::move(fallback)), failure_(std::move(failure)) {}

  std::string_view name() const override { return current().name(); }
  std::string description() const override {
    return current().description() + (preferred_ ? "" : "\nWhy not interop: " + failure_);
  }

  void present(const Frame& frame) override {
    if (!preferred_) {
      fallback_->present(frame);
      return;
    }
    try {
      preferred_->present(frame);
    } catch (const kernels::BackendError& error) {
      // If this throws too, the frame is at fault and not the path.
      fallback_->present(frame);
      failure_ = error.what();
      preferred_.reset();
    }
  }

  const Texture& texture() const override { return current().texture(); }

 private:
  const Presenter& current() const { return preferred_ ? *preferred_ : *fallback_; }

  std::unique_ptr<Presenter> preferred_;
  std::unique_ptr<Presenter> fallback_;
  std::string failure_;
};

}  // namespace

std::unique_ptr<Presenter> with_fallback(std::unique_ptr<Presenter> preferred,
                                         std::unique_ptr<Presenter> fallback) {
  return std::make_unique<FallbackPresenter>(std::move(preferred), std::move(fallback), "");
}

std::unique_ptr<Presenter> make_presenter(PresentPath path,
                                          [[maybe_unused]] const kernels::Backend& backend) {
#if ISOLENS_GUI_CUDA
  if (!backend.memory()->is_host()) {
    if (path == PresentPath::interop) return make_interop_presenter(backend);
    if (path == PresentPath::copy) return make_pinned_copy_presenter(backend);
    try {
      return with_fallback(make_interop_presenter(backend), make_pinned_copy_presenter(backend));
    } catch (const kernels::BackendError& error) {
      return std::make_unique<FallbackPresenter>(nullptr, make_pinned_copy_presenter(backend), error.what());
    }
  }
#endif
  if (path == PresentPath::interop) {
    throw kernels::BackendError("--present interop needs the CUDA back end, and the CPU back end is in use");
  }
  return std::make_unique<UploadPresenter>();
}

}  // namespace isolens::gui
