#include "render/volumes/field_cache.h"

#include <glm/matrix.hpp>
#include <set>

#include "kernels/shared/march/curvature.h"
#include "render/surfaces/surface_cache.h"
#include "render/to_kernel.h"
#include "render/volumes/transfer_bins.h"
#include "scene/shown_voxels.h"
#include "volume/positions.h"
#include "volume/slice_plane.h"

namespace isolens {
namespace {

bool has_quick_type(const Volume& volume) {
  return volume.type == ScalarType::u8 || volume.type == ScalarType::u16 || volume.type == ScalarType::i16 ||
         volume.type == ScalarType::f32;
}

}  // namespace

PreparedField::PreparedField(kernels::Backend& backend, std::shared_ptr<const PreparedVoxels> voxels,
                             const ValueScale& scale, const std::optional<glm::dvec2>& tile_window)
    : voxels_(std::move(voxels)),
      scale_(scale),
      tile_window_(tile_window),
      ranges_(backend.memory()),
      normal_words_(backend.memory()) {
  // Smaller macro cells hug a surface more closely, but each new transfer function has to visit them all.
  constexpr size_t most_voxels_for_small_cells = size_t{1} << 27;
  constexpr int levels_to_coarse = 2;
  const Volume& volume = *voxels_->recipe().volume;
  field_ = {voxels_->device_volume().voxels(), voxels_->stretch(),
            has_quick_type(volume) && scale.is_identity()};
  field_.voxels.slope = volume.slope * scale.factor;
  field_.voxels.intercept = scale(volume.intercept);
  if (volume.stretch) return;

  const int shift = volume.voxels_per_frame() <= most_voxels_for_small_cells && !tile_window ? 2 : 3;
  fine_ = kernels::MacroGrid::over(volume.grid(), shift);
  coarse_ = kernels::MacroGrid::over(volume.grid(), shift + levels_to_coarse);
  kernels::ValueRange* const ranges = ranges_.reserve(fine_.count() + coarse_.count());
  fine_.ranges = ranges;
  coarse_.ranges = ranges + fine_.count();
  const Statistics values = tile_window ? Statistics() : volume.statistics(voxels_->recipe().frame);
  spread_ = static_cast<float>(std::abs(in_own_unit(values.max) - in_own_unit(values.min)));
  // Past this, no step of two voxels would be true enough.
  const auto limit = static_cast<float>(2 * most_error * spread_);
  const kernels::Buffer<uint32_t> bits(backend.memory(), 1);
  backend.run([&] {
    backend.memory()->clear(bits.data(), sizeof(uint32_t));
    if (!tile_window)
      backend.for_each(fine_.count(), {kernels::MeasureCurvature{field_, fine_, limit, bits.data()}});
    backend.for_each(fine_.count(), {kernels::MeasureMacroCells{field_, fine_, ranges}});
    backend.for_each(coarse_.count(), {kernels::MergeMacroCells{fine_, coarse_, ranges + fine_.count()}});
  });
  if (const float found = kernels::float_from_bits(bits.download(1).front()); found <= limit && !tile_window)
    curvature_ = found;
}

void PreparedField::describe(kernels::MarchedVolume& volume) const {
  volume.field = field_;
  volume.fine = fine_;
  volume.coarse = coarse_;
  volume.normals = normals_;
}

double PreparedField::in_own_unit(double value) const {
  const Volume& volume = *voxels_->recipe().volume;
  return field_.is_quick ? (value - volume.intercept) / volume.slope : scale_(value);
}

void PreparedField::prepare_normals(kernels::Backend& backend, bool may_store) {
  const Volume& volume = *voxels_->recipe().volume;
  if (!has_normal_rule_) {
    // A change by this share of the usual contrast, from one voxel to the next, is lit fully as a surface.
    constexpr double full_slope = 0.012;
    const glm::dvec2 window = tile_window_ ? *tile_window_ : first_window(volume, voxels_->recipe().frame);
    const double contrast = in_own_unit(window.y) - in_own_unit(window.x);
    const glm::dmat3 rows = glm::inverse(glm::dmat3(volume.index_to_world)) * smallest_spacing(volume) /
                            (std::isnormal(contrast) ? -full_slope * contrast : -1.0);
    normals_.from_gradient = {to_kernel(rows[0]), to_kernel(rows[1]), to_kernel(rows[2])};
    has_normal_rule_ = true;
  }
  const size_t count = volume.voxels_per_frame();
  if (normals_.words != nullptr || !may_store || backend.memory()->available() / sizeof(uint32_t) < count)
    return;
  uint32_t* const words = normal_words_.reserve(count);
  backend.run([&] { backend.for_each(count, {kernels::PackNormals{field_, normals_, words}}); });
  normals_.words = words;
}

bool PreparedField::drop_normals() {
  const bool had_any = normal_words_.capacity() > 0;
  normals_.words = nullptr;
  normal_words_.clear();
  return had_any;
}

FieldCache::Key FieldCache::key_of(const std::shared_ptr<const Volume>& volume, uint64_t revision,
                                   const VolumeRendering& rendering) {
  const ValueScale scale = scale_for(*volume, binned_span(*volume, rendering));
  return {{.volume = volume, .frame = rendering.frame, .revision = revision}, scale.offset, scale.factor};
}

void FieldCache::choose(const Scene& scene) {
  std::set<Key> needed;
  for (const VolumeRendering& rendering : scene.renderings()) {
    const std::shared_ptr<const Volume> volume = shown_volume(scene, rendering);
    if (rendering.visible && !rendering.transfer.empty())
      needed.insert(key_of(volume, volume->revision(), rendering));
  }
  if (std::erase_if(fields_, [&](const auto& entry) { return !needed.contains(entry.first); }) > 0)
    may_store_normals_ = true;
  std::erase_if(tiles_, [](const auto& entry) { return entry.second.expired(); });
}

std::shared_ptr<const PreparedField> FieldCache::get(const VolumeDraw& draw) {
  const Key key = key_of(draw.volume, draw.revision, draw.rendering);
  std::shared_ptr<PreparedField>& field = fields_[key];
  if (!field)
    field = std::make_shared<PreparedField>(backend_, surfaces_.voxels(key.recipe),
                                            ValueScale{key.offset, key.factor});
  if (draw.rendering.mode == VolumeMode::composite && draw.rendering.light != VolumeLight::none)
    field->prepare_normals(backend_, may_store_normals_);
  return field;
}

std::shared_ptr<const PreparedField> FieldCache::get(const VolumeDraw& draw, const Tile& tile,
                                                     const glm::dvec2& window) {
  const Key key = key_of(draw.volume, draw.revision, draw.rendering);
  std::weak_ptr<PreparedField>& known = tiles_[{key, tile.key()}];
  std::shared_ptr<PreparedField> field = known.lock();
  if (!field)
    known = field = std::make_shared<PreparedField>(backend_, detail_.voxels_of(tile),
                                                    ValueScale{key.offset, key.factor}, window);
  // Most voxels of a tile are never lit, so a CPU would spend longer on storing their normals than it saves.
  if (draw.rendering.mode == VolumeMode::composite && draw.rendering.light != VolumeLight::none)
    field->prepare_normals(backend_, may_store_normals_ && !backend_.memory()->is_host());
  return field;
}

bool FieldCache::do_without_normals() {
  bool had_any = std::exchange(may_store_normals_, false) && !(fields_.empty() && tiles_.empty());
  for (auto& [key, field] : fields_) had_any |= field && field->drop_normals();
  return had_any;
}

}  // namespace isolens
