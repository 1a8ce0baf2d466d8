#include "gui/jobs/live_measures.h"

#include <utility>

namespace isolens::gui {

LiveMeasures::Subject::Subject(const Scene& scene, size_t index)
    : volume(scene.volumes.at(scene.surfaces.at(index).volume)),
      rest{.surfaces = {scene.surfaces[index]},
           .clip_plane = scene.clip_plane,
           .cap = scene.cap,
           .drop_nan = scene.drop_nan,
           .wrap = scene.wrap} {
  rest.surfaces.front().colour = {};
  rest.surfaces.front().opacity = 1;
}

bool LiveMeasures::Subject::operator==(const Subject& other) const {
  return volume.lock() == other.volume.lock() && rest == other.rest;
}

void LiveMeasures::request(const Scene& scene, size_t surface, RenderWorker& worker, JobToken token) {
  reading();
  if (pending_.valid() || is_current(scene, surface)) return;
  requested_.emplace(scene, surface);
  // The future keeps the task, so the task lets go of what it holds.
  pending_ = worker.submit([held = std::pair(scene, std::move(token)), surface](Pipeline& pipeline) mutable {
    return pipeline.summarise(std::exchange(held, {}).first, surface);
  });
}

const LiveMeasures::Reading& LiveMeasures::reading() {
  try {
    if (is_ready(pending_)) reading_ = {pending_.get()};
  } catch (const std::exception& error) {
    reading_ = {.error = cause_of(error)};
  }
  return reading_;
}

bool LiveMeasures::is_current(const Scene& scene, size_t surface) const {
  return !pending_.valid() && requested_ == Subject(scene, surface);
}

}  // namespace isolens::gui
