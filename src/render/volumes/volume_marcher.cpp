#include "render/volumes/volume_marcher.h"

#include <algorithm>
#include <deque>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "kernels/shared/march/march_pixels.h"
#include "render/to_kernel.h"
#include "render/volumes/classified_volume.h"
#include "render/volumes/tiled_volume.h"
#include "volume/positions.h"

namespace isolens {
namespace {

kernels::KeptPart kept_part(const VolumeDraw& draw, const VolumeInputs& inputs) {
  const Volume& volume = *draw.volume;
  const auto corner = [&](const kernels::Int3& voxel) {
    return to_kernel(even_position(volume, glm::min(glm::ivec3(voxel.x, voxel.y, voxel.z), volume.dims - 1)));
  };
  kernels::KeptPart kept{corner(draw.rendering.crop.first), corner(draw.rendering.crop.last)};
  if (inputs.clip_plane) kept.clip = to_form(plane_in_even_coordinates(volume, *inputs.clip_plane));
  if (draw.rendering.slab > 0) {
    const glm::dvec3 forward = glm::dvec3(inputs.view_to_world[2]) / inputs.depth_unit;
    const glm::dvec3 target(inputs.view_to_world * glm::dvec4(0, 0, inputs.target_depth, 1));
    kept.across_slab = to_form(glm::dvec4(forward, -glm::dot(forward, target)) * volume.index_to_world /
                               (draw.rendering.slab / 2));
  }
  return kept;
}

kernels::MarchedVolume placed_volume(const VolumeDraw& draw, const VolumeInputs& inputs) {
  const glm::dmat4& to_world = draw.volume->index_to_world;
  const glm::dmat3 from_world = glm::inverse(glm::dmat3(to_world));
  glm::dmat4 from_view(from_world * glm::dmat3(inputs.view_to_world));
  from_view[3] = {from_world * glm::dvec3(inputs.view_to_world[3] - to_world[3]), 1};
  const glm::dmat4 rows = glm::transpose(from_view);
  const double reach = draw.rendering.slab > 0 ? draw.rendering.slab / 2 / inputs.depth_unit : HUGE_VAL;
  return {.mode = draw.rendering.mode,
          .light = draw.rendering.light,
          .x = to_form(rows[0]),
          .y = to_form(rows[1]),
          .z = to_form(rows[2]),
          .kept = kept_part(draw, inputs),
          .nearest = static_cast<float>(std::max(inputs.near_depth, inputs.target_depth - reach)),
          .farthest = static_cast<float>(inputs.target_depth + reach),
          .spacings_per_unit = static_cast<float>(inputs.depth_unit / smallest_spacing(*draw.volume))};
}

/// Returns the longest step over which the values stay near enough to a straight line.
float step_in_voxels(const PreparedField& field, const Volume& volume, const VolumeRendering& rendering) {
  if (volume.stretch) {
    // A step is as long as the smallest cell, unless that would make it endless.
    constexpr double shortest = 1.0 / 32;
    const auto least = [&](int axis) { return static_cast<double>(volume.stretch->step_range(axis)[0]); };
    return static_cast<float>(std::max(std::min({least(0), least(1), least(2)}), shortest));
  }
  // A short side has too few voxels to tell a curvature from.
  const double longest = std::min(smallest(volume.grid()) / 12.0, 8.0);
  constexpr double share_of_gap = 0.02;
  const Transfer& transfer = rendering.transfer;
  const auto distance = [&](double from, double to) {
    return std::abs(field.in_own_unit(to) - field.in_own_unit(from));
  };
  double error = PreparedField::most_error *
                 std::min<double>(distance(transfer.front().value, transfer.back().value), field.spread());
  for (size_t i = 1; i < transfer.size(); ++i)
    error = std::min(error, share_of_gap * distance(transfer[i - 1].value, transfer[i].value));
  // A parabola strays from its chord by an eighth of its curvature times the square of the step.
  const double step = std::min(std::sqrt(8 * error / field.curvature()), longest);
  return rendering.gamma == 1 && step >= 2 ? static_cast<float>(step) : 1;
}

/// Whether even its farthest voxels span so many pixels that every second ray would miss no detail. In a
/// smooth field, a whole step counts as one.
bool has_large_voxels(const Volume& volume, double step_voxels, const VolumeInputs& inputs) {
  constexpr double least_pixels = 3.5;
  const glm::dvec3 eye(inputs.view_to_world[3]);
  const glm::dvec3 forward = glm::dvec3(inputs.view_to_world[2]) / inputs.depth_unit;
  double farthest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 voxel = glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2) * (volume.dims - 1);
    farthest = std::max(farthest, glm::dot(world_position(volume, voxel) - eye, forward) / inputs.depth_unit);
  }
  const double pixel =
      inputs.depth_unit * inputs.rays.step * inputs.rays.unit_at(static_cast<float>(farthest));
  return step_voxels * smallest_spacing(volume) >= least_pixels * pixel;
}

kernels::MarchSettings march_settings(const VolumeInputs& inputs) {
  const kernels::Matrix3<float> to_world =
      to_kernel_matrix(glm::dmat3(inputs.view_to_world) / inputs.depth_unit);
  const kernels::Float3 key = to_world * kernels::toward_key_light;
  const kernels::Float3 eye = to_world * kernels::Float3{0, 0, -1};
  const VolumeDraw& first = inputs.draws.front();
  const auto is_other_channel = [&](const VolumeDraw& draw) {
    return draw.volume == first.volume && draw.rendering.frame != first.rendering.frame;
  };
  return {{key, eye, normalised(key + eye)},
          to_world,
          first.volume->channel_count() > 1 &&
              std::all_of(inputs.draws.begin() + 1, inputs.draws.end(), is_other_channel)};
}

}  // namespace

struct VolumeMarcher::Prepared {
  explicit Prepared(const std::shared_ptr<kernels::Memory>& memory) : trees(memory), sparse_pixels(memory) {}

  /// Each volume has one of both, and uses the second if it follows the view.
  std::deque<ClassifiedVolume> classified;
  std::deque<TiledVolume> tiled;
  kernels::Buffer<kernels::MarchedTree> trees;
  bool has_tiles = false;
  std::vector<kernels::MarchedVolume> volumes;
  kernels::ViewRays rays;
  kernels::MarchSettings settings;

  kernels::Buffer<kernels::Rgba8> sparse_pixels;
  bool are_voxels_large = false;

  template <class Job>
  void queue(kernels::Backend& backend, const kernels::Shading& shading, float* depths) {
    Job job{.shading = shading,
            .rays = rays,
            .settings = settings,
            .trees = trees.data(),
            .count = static_cast<int>(volumes.size()),
            .depths = depths};
    std::copy_n(volumes.begin(), std::min(volumes.size(), std::size(job.volumes)), job.volumes);
    kernels::PixelRect rect = shading.viewport.rect;
    rect.top += shading.margin_above;
    rect.bottom -= shading.margin_below;
    // The edges of surfaces are not those of voxels.
    if (are_voxels_large && shading.fragments == nullptr) {
      const kernels::PixelRect sparse = kernels::SparsePixels::covering(rect);
      Job first = job;
      first.shading = {.viewport = {.rect = sparse},
                       .backdrop = shading.backdrop,
                       .pixels = sparse_pixels.reserve(sparse.area())};
      first.rays.step *= 2;
      backend.for_each(kernels::PixelTiles::element_count(sparse.width(), sparse.height()), {first});
      job.sparse = {sparse_pixels.data(), sparse};
    }
    backend.for_each(kernels::PixelTiles::element_count(rect.width(), rect.height()), {job});
  }
};

VolumeMarcher::VolumeMarcher(kernels::Backend& backend, FieldCache& fields)
    : backend_(backend), fields_(fields), prepared_(std::make_unique<Prepared>(backend.memory())) {}

VolumeMarcher::~VolumeMarcher() = default;

void VolumeMarcher::prepare(const VolumeInputs& inputs) {
  Prepared& prepared = *prepared_;
  prepared.volumes.clear();
  while (prepared.classified.size() > inputs.draws.size()) {
    prepared.classified.pop_back();
    prepared.tiled.pop_back();
  }
  if (inputs.draws.empty()) return;
  prepared.rays = inputs.rays;
  prepared.settings = march_settings(inputs);
  prepared.are_voxels_large = true;
  prepared.has_tiles = false;
  std::vector<kernels::MarchedTree> trees(inputs.draws.size());
  for (size_t index = 0; index < inputs.draws.size(); ++index) {
    const VolumeDraw& draw = inputs.draws[index];
    kernels::MarchedVolume volume = placed_volume(draw, inputs);
    if (prepared.classified.size() == index) {
      prepared.classified.emplace_back(backend_);
      prepared.tiled.emplace_back(backend_, fields_);
    }
    if (draw.volume->follows_view) {
      trees[index] = prepared.tiled[index].prepare(draw, fields_.tree_of(draw), volume);
      prepared.has_tiles = true;
    } else {
      prepared.tiled[index].clear();
      const std::shared_ptr<const PreparedField> field = fields_.get(draw);
      field->describe(volume);
      volume.step_voxels = step_in_voxels(*field, *draw.volume, draw.rendering);
      prepared.classified[index].prepare(draw, field, prepared.settings.lights.key, volume);
    }
    prepared.are_voxels_large &= has_large_voxels(*draw.volume, std::max(volume.step_voxels, 1.0F), inputs);
    prepared.volumes.push_back(volume);
  }
  if (prepared.has_tiles) prepared.trees.upload(trees);
}

void VolumeMarcher::queue(const kernels::Shading& shading, float* depths) const {
  if (prepared_->has_tiles && prepared_->volumes.size() == 1)
    return prepared_->queue<kernels::MarchTiledVolume>(backend_, shading, depths);
  if (prepared_->has_tiles) return prepared_->queue<kernels::MarchTiledVolumes>(backend_, shading, depths);
  const kernels::MarchedVolume& first = prepared_->volumes.front();
  const bool is_composite = first.mode == VolumeMode::composite;
  const bool lacks_normals =
      is_composite && first.light != VolumeLight::none && first.normals.words == nullptr;
  if (prepared_->volumes.size() > 1 || !first.field.is_quick || !first.field.stretch.is_even() ||
      lacks_normals)
    return prepared_->queue<kernels::MarchAnyVolumes>(backend_, shading, depths);
  first.field.with_quick_type([&]<class Stored>(const Stored*) {
    if (is_composite && shading.fragments == nullptr)
      return prepared_->queue<kernels::CompositeLoneVolume<Stored>>(backend_, shading, depths);
    if (is_composite) return prepared_->queue<kernels::CompositeOneVolume<Stored>>(backend_, shading, depths);
    prepared_->queue<kernels::ProjectOneVolume<Stored>>(backend_, shading, depths);
  });
}

}  // namespace isolens
