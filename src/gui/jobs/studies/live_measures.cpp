#include "gui/jobs/studies/live_measures.h"

#include <utility>

#include "gui/session/scene_queries.h"

namespace isolens::gui {

Scene measured_part(const Scene& scene, size_t index) {
  Scene rest{.clip_plane = scene.clip_plane,
             .cap = scene.cap,
             .drop_nan = scene.drop_nan,
             .wrap = scene.wrap,
             .clean_cuts = scene.clean_cuts,
             .pieces_before_cuts = scene.pieces_before_cuts};
  rest.lassos() = scene.lassos();
  Surface& surface = rest.surfaces().emplace_back(scene.surfaces()[index]);
  surface.name.clear();
  surface.colour = {};
  surface.opacity = 1;
  return rest;
}

LiveMeasures::Subject::Subject(const Scene& scene, size_t index)
    : voxels(source_of(scene, scene.surfaces().at(index).source)), rest(measured_part(scene, index)) {}

void LiveMeasures::request(const Scene& scene, size_t surface, RenderWorker& worker, JobToken token) {
  reading();
  if (pending_.valid() || is_current(scene, surface)) return;
  requested_.emplace(scene, surface);
  pending_ = worker.submit([scene, surface, held = std::move(token)](app::Engine& engine) {
    return engine.pipeline().summarise(scene, surface);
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
