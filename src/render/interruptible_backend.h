#pragma once

#include <memory>
#include <utility>

#include "base/progress.h"
#include "kernels/backend.h"

namespace isolens {

/// Passes work on to a back end. While it is interrupted, each call that would start a kernel throws
/// Cancelled, which leaves a pipeline as usable as any error of its back end does.
class InterruptibleBackend : public kernels::Backend {
 public:
  explicit InterruptibleBackend(std::shared_ptr<kernels::Backend> inner) : inner_(std::move(inner)) {}

  /// Any thread may interrupt. Only the one that works may end that, while no other calls this.
  void set_interrupted(bool is_interrupted) {
    if (is_interrupted) {
      own_progress_->cancel();
    } else {
      own_progress_ = std::make_unique<Progress>();
    }
  }
  /// A pipeline reads the blocks of large volumes with this, so that an interruption ends those reads too.
  virtual const Progress& progress() const { return *own_progress_; }

  std::string_view name() const override { return inner_->name(); }
  std::string device() const override { return inner_->device(); }
  std::shared_ptr<kernels::Memory> memory() const override { return inner_->memory(); }
  void* stream() const override { return inner_->stream(); }

  void measure_bricks(kernels::DeviceVolume& volume) override { checked().measure_bricks(volume); }
  void extract(const kernels::DeviceVolume& volume, const kernels::SurfaceOptions& options,
               kernels::DeviceMesh& mesh) override {
    checked().extract(volume, options, mesh);
  }
  void rasterize(const kernels::Batch& batch, const kernels::Viewport& viewport,
                 const kernels::FragmentArrays& arrays) override {
    checked().rasterize(batch, viewport, arrays);
  }
  void draw(const kernels::Batch& batch, uint32_t batch_index, const kernels::Viewport& viewport,
            kernels::Fragment* fragments) override {
    checked().draw(batch, batch_index, viewport, fragments);
  }
  void draw_visible(const kernels::SurfaceDraw& draw, uint32_t batch_index, const kernels::Viewport& viewport,
                    kernels::Fragment* fragments) override {
    checked().draw_visible(draw, batch_index, viewport, fragments);
  }
  kernels::MeshCounts count(const kernels::DeviceVolume& volume,
                            const kernels::SurfaceOptions& options) override {
    return checked().count(volume, options);
  }
  void shade(const kernels::Shading& shading) override { checked().shade(shading); }
  void for_each(size_t count, const kernels::ElementJob& job) override { checked().for_each(count, job); }

  bool finish() override { return inner_->finish(); }
  void trim() override { inner_->trim(); }
  bool is_lost() const override { return inner_->is_lost(); }
  void mark_time(int timer) override { inner_->mark_time(timer); }
  double milliseconds_between(int first_timer, int second_timer) const override {
    return inner_->milliseconds_between(first_timer, second_timer);
  }

 private:
  kernels::Backend& checked() {
    check();
    return *inner_;
  }

  void check() {
    if (!progress().is_cancelled()) return;
    // Queued work may point at arrays that unwinding is about to release.
    static_cast<void>(inner_->finish());
    throw Cancelled();
  }

  std::shared_ptr<kernels::Backend> inner_;
  std::unique_ptr<Progress> own_progress_ = std::make_unique<Progress>();
};

/// Returns what tells a long read that the back end's work was interrupted.
inline const Progress& progress_of(const kernels::Backend& backend) {
  static const Progress never_cancelled;
  const auto* const interruptible = dynamic_cast<const InterruptibleBackend*>(&backend);
  return interruptible != nullptr ? interruptible->progress() : never_cancelled;
}

}  // namespace isolens
