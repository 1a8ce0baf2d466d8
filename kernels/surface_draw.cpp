#include "kernels/surface_draw.h"

#include <stdexcept>

#include "kernels/shared/filters/count_rim.h"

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

MeshCounts count_edited(Backend& backend, const DeviceVolume& volume, const SurfaceOptions& options,
                        const VertexEdits& edits) {
  const MeshCounts all = backend.count(volume, options);
  if (!edits.has_rim) return all;
  Buffer<CellTable> table(backend.memory());
  table.upload({&cell_table(), 1});
  const Buffer<SharedSum> sums(backend.memory(), 2);
  backend.memory()->clear(sums.data(), 2 * sizeof(SharedSum));
  backend.for_each(volume.grid().count() * brick_side,
                   CountBeyondRim{plan_extraction(volume.voxels(), options), volume.ranges(), table.data(),
                                  edits.cuts.clip, sums.data(), sums.data() + 1});
  const std::vector<SharedSum> lost = sums.download(2);
  return {all.vertices - lost[0], all.faces - lost[1]};
}

void Backend::draw_visible(const SurfaceDraw& /*draw*/, uint32_t /*batch_index*/,
                           const Viewport& /*viewport*/, Fragment* /*fragments*/) {
  throw BackendError("this back end draws only whole meshes");
}

MeshCounts Backend::count(const DeviceVolume& /*volume*/, const SurfaceOptions& /*options*/) {
  throw BackendError("this back end counts only the meshes that it extracts");
}

}  // namespace isolens::kernels
