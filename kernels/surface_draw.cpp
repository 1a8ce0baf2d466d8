#include "kernels/surface_draw.h"

#include <stdexcept>

namespace isolens::kernels {

void check_surface_draw(const SurfaceDraw& draw) {
  const Batch& batch = draw.batch;
  if (batch.range != IndexRange{} || batch.point_radii != nullptr || batch.vertex_codes != nullptr ||
      batch.inspection == Inspection::id || batch.blur_radius != 0) {
    throw std::invalid_argument("a range, radii, codes, false ids and a blur need a whole mesh");
  }
  if (draw.edits.has_rim && (draw.options.cap || draw.edits.cap_lift != 0 || draw.edits.marks_caps))
    throw std::invalid_argument("a surface has either a rim or caps");
}

void Backend::draw_visible(const SurfaceDraw& /*draw*/, uint32_t /*batch_index*/,
                           const Viewport& /*viewport*/, Fragment* /*fragments*/) {
  throw BackendError("this back end draws only whole meshes");
}

MeshCounts Backend::count(const DeviceVolume& /*volume*/, const SurfaceOptions& /*options*/) {
  throw BackendError("this back end counts only the meshes that it extracts");
}

}  // namespace isolens::kernels
