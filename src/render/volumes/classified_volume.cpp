#include "render/volumes/classified_volume.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "render/to_kernel.h"
#include "render/volumes/transfer_bins.h"
#include "volume/positions.h"

namespace isolens {
namespace {

/// The distance between the nodes of the light's grid, in the world.
double node_spacing(const Volume& volume, const glm::dvec3& sides) {
  constexpr double most_nodes = 0x1p20;
  constexpr double finest_in_voxels = 1.5;
  double spacing = finest_in_voxels * smallest_spacing(volume);
  const auto count = [&] {
    const glm::dvec3 nodes = sides / spacing + 2.0;
    return nodes.x * nodes.y * nodes.z;
  };
  while (count() > most_nodes) spacing *= 1.05;
  return spacing;
}

}  // namespace

void ClassifiedVolume::prepare(const VolumeDraw& draw, const std::shared_ptr<const PreparedField>& field,
                               const kernels::Float3& toward_key, kernels::MarchedVolume& volume) {
  const VolumeRendering& rendering = draw.rendering;
  const Classification wanted{rendering.transfer, rendering.gamma, rendering.mode == VolumeMode::composite};
  const bool is_new = classification_ != wanted || field_.lock() != field;
  const glm::dvec2 span = binned_span(*draw.volume, rendering);
  if (is_new) {
    classification_.reset();
    shadowed_part_.reset();
    bins_.upload(transfer_bins(rendering, span));
  }
  volume.table = transfer_table(bins_.data(), *field, span);
  if (wanted.is_composite && volume.fine.ranges != nullptr) {
    volume.clearances = clearances_.reserve(2 * volume.fine.count());
    if (is_new)
      backend_.run([&] { queue_clearances(backend_, volume.fine, volume.table, clearances_.data()); });
  }
  classification_ = wanted;
  field_ = field;
  if (wanted.is_composite && rendering.light == VolumeLight::shadows)
    prepare_shadows(*draw.volume, toward_key, volume);
}

kernels::TransferTable transfer_table(const kernels::TransferBin* bins, const PreparedField& field,
                                      const glm::dvec2& span) {
  const double first = field.in_own_unit(span.x);
  const double scale = kernels::transfer_bins / (field.in_own_unit(span.y) - first);
  return {bins, static_cast<float>(scale), static_cast<float>(1 - first * scale)};
}

void queue_clearances(kernels::Backend& backend, const kernels::MacroGrid& cells,
                      const kernels::TransferTable& table, uint8_t* clearances) {
  // The three passes go back and forth.
  uint8_t* from = clearances + cells.count();
  uint8_t* to = clearances;
  backend.for_each(cells.count(), {kernels::FindClearCells{cells, table, from}});
  for (int axis = 0; axis < 3; ++axis) {
    backend.for_each(cells.count(), {kernels::SpreadClearance{cells.dims, axis, from, to}});
    std::swap(from, to);
  }
}

void ClassifiedVolume::prepare_shadows(const Volume& source, const kernels::Float3& toward_key,
                                       kernels::MarchedVolume& volume) {
  const glm::dmat3 axes(source.index_to_world);
  const glm::dvec3 cells = glm::dvec3(source.dims) - 1.0;
  const glm::dvec3 sides =
      glm::dvec3(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])) * cells;
  const double spacing = node_spacing(source, sides);
  const glm::dvec3 steps = glm::max(glm::round(sides / spacing), 1.0);
  const glm::dmat3 rows = glm::transpose(glm::inverse(axes)) * spacing;
  const glm::dvec3 per_voxel = steps / cells;
  kernels::LightGrid& grid = volume.light_grid;
  grid = {
      to_kernel<int>(steps + 1.0),
      to_kernel(per_voxel),
      {to_kernel(rows[0] * per_voxel.x), to_kernel(rows[1] * per_voxel.y), to_kernel(rows[2] * per_voxel.z)}};
  float* const depths = node_depths_.reserve(grid.count());
  uint32_t* const soft = node_light_.reserve(2 * grid.count());
  uint32_t* const sharp = soft + grid.count();
  grid.words = soft;
  const bool keeps_ambient = shadowed_part_ == volume.kept;
  if (keeps_ambient && shadowed_from_ == toward_key) return;

  shadowed_part_.reset();
  const auto step_length = static_cast<float>(spacing / smallest_spacing(source));
  backend_.run([&] {
    if (!keeps_ambient)
      backend_.for_each(grid.count(), {kernels::GatherExtinction{volume.field, volume.table, volume.kept,
                                                                 grid, step_length, depths}});
    backend_.for_each(grid.count(), {kernels::CastLight{grid, depths, toward_key, keeps_ambient, sharp}});
    backend_.for_each(grid.count(), {kernels::SoftenLight{grid.dims, sharp, soft}});
  });
  shadowed_part_ = volume.kept;
  shadowed_from_ = toward_key;
}

}  // namespace isolens
