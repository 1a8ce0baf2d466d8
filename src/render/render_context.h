#pragma once

#include "render/detail/detail.h"
#include "render/draw/built_meshes.h"
#include "render/labels/label_cache.h"
#include "render/stage_timer.h"
#include "render/surfaces/surface_cache.h"
#include "render/volumes/field_cache.h"

namespace isolens {

/// What all views of a picture share: the back end, the meshes and the timer.
struct RenderContext {
  kernels::Backend& backend;
  Detail detail{backend};
  SurfaceCache surfaces{backend, detail};
  FieldCache fields{backend, surfaces, detail};
  LabelCache labels{backend, detail};
  BuiltMeshes built{backend.memory()};
  StageTimer timer{backend};

  /// Extracts the stale surfaces and then runs what `queue_more` queues, with one wait at the end.
  template <class Queue>
  void extract_and(Purpose purpose, Queue queue_more) {
    const bool extracts = surfaces.load(purpose) || labels.has_stale_mesh();
    backend.run([&] {
      timer.mark(StageTimer::before_extract);
      labels.extract();
      surfaces.queue_extractions(purpose);
      timer.mark(StageTimer::before_raster);
      queue_more();
    });
    if (!extracts) return;
    surfaces.mark_fresh(purpose);
    timer.note_extraction();
  }

  void extract(Purpose purpose = Purpose::meshes) {
    if (surfaces.load(purpose) || labels.has_stale_mesh()) extract_and(purpose, [] {});
  }
};

}  // namespace isolens
