#include "io/open/memory_array.h"

#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>

#include "base/bad_data.h"
#include "base/errors.h"
#include "io/decode/wide_integers.h"
#include "io/derive/derived_volume.h"
#include "io/labels/settle_labels.h"
#include "io/open/arrays/components.h"
#include "io/open/open_volume.h"
#include "io/open/overrides.h"
#include "io/sources/load_all.h"
#include "volume/sources/borrowed_array.h"

namespace isolens {
namespace {

/// A stand-in has at most this many voxels a side.
constexpr int stand_in_side = 128;

/// A batch or a channel of one is no axis of the volume.
MemoryArray without_lone_axes(MemoryArray array) {
  if (array.shape.size() <= 3) return array;
  for (size_t axis = array.shape.size(); axis-- > 0;) {
    if (array.shape[axis] != 1) continue;
    array.shape.erase(array.shape.begin() + static_cast<ptrdiff_t>(axis));
    array.strides.erase(array.strides.begin() + static_cast<ptrdiff_t>(axis));
  }
  return array;
}

BorrowedArray locate_frames(const MemoryArray& array, const StoredArray& stored) {
  const std::vector<size_t> order = axis_order(stored);
  const auto stride = [&](size_t place) { return array.strides[array.strides.size() - 1 - order[place]]; };
  std::vector<int64_t> offsets{0};
  for (size_t place = 3; place < order.size(); ++place) {
    const size_t faster = offsets.size();
    for (size_t frame = faster; frame < faster * stored.sizes[order[place]]; ++frame)
      offsets.push_back(offsets[frame - faster] + stride(place));
  }
  return {array.data, ArrayStrides{.voxel = {stride(0), stride(1), stride(2)}, .frames = std::move(offsets)},
          array.owner};
}

std::shared_ptr<VoxelSource> borrow(const VolumeInfo& info, BorrowedArray frames, const MemoryArray& array) {
  return array.downloader ? borrow_device_array(info, std::move(frames), array.downloader, array.stream)
                          : borrow_host_array(info, std::move(frames));
}

/// Until now, the volume has passed its 64-bit integers off as doubles.
void narrow(Volume& volume, ElementType element, const Progress& progress) {
  if (!volume.voxel_source()->is_resident() || volume.frames > 1) load_all_frames(volume, progress);
  const SharedBytes held = volume.load_frame(0).bytes();
  const std::span wide(held.get(), volume.bytes_per_frame() * volume.frames);
  volume.type = narrowest_type(range_of_integers(wide, element), volume.warnings);
  narrow_integers(wide, element, volume.type, volume.allocate_voxels());
}

/// The stand-in has every few voxels of each frame, and covers the same part of the world.
std::shared_ptr<const Volume> make_stand_in(const Volume& volume, BorrowedArray frames,
                                            const MemoryArray& array) {
  const glm::ivec3 steps = (volume.dims - 1) / stand_in_side + 1;
  VolumeInfo info = volume;
  info.dims = (volume.dims - 1) / steps + 1;
  info.index_to_world = glm::scale(volume.index_to_world, glm::dvec3(steps));
  ArrayStrides strides = frames.strides.value_or(ArrayStrides());
  strides.voxel *= glm::i64vec3(steps);
  frames.strides = std::move(strides);
  return std::make_shared<Volume>(info, borrow(info, std::move(frames), array));
}

std::shared_ptr<const Volume> open_checked(const MemoryArray& array, const ReadOptions& options,
                                           const ArrayOpening& opening, Progress& progress) {
  ReadRequest request(array.name, options);
  const GeometryOverrides overrides(request);
  const VolumeSteps steps(request);
  auto volume =
      std::make_shared<Volume>(VolumeInfo{.name = array.name, .format = std::string(memory_array_format)});
  StoredArray stored{.element = array.element, .sizes = {array.shape.rbegin(), array.shape.rend()}};
  const Components components = choose_axes(stored, false, request, volume->warnings);
  set_grid(stored, *volume);
  const std::optional<ScalarType> type = scalar_type_of(array.element);
  volume->type = type.value_or(ScalarType::f64);
  // With strides of zero, a few bytes can claim any size.
  if (!array.downloader) require_memory(volume->bytes_per_frame());

  BorrowedArray frames = locate_frames(array, stored);
  volume->set_source(borrow(*volume, frames, array));
  if (!type) {
    narrow(*volume, array.element, progress);
  } else if (opening.copies && array.downloader) {
    frames = copy_device_array(*volume, frames, array.downloader, array.stream);
    volume->set_source(borrow(*volume, frames, array));
  } else if (opening.copies) {
    load_all_frames(*volume, progress);
  }
  choose_component(*volume, components, request);
  finish_geometry(*volume, request, overrides, options);
  volume = steps.derive(std::move(volume), progress);
  const bool is_on_device = volume->voxel_source()->device_frame({}).has_value();
  if (opening.look == FirstLook::whole || (opening.look == FirstLook::sparse && !is_on_device)) {
    look_at_values(*volume, request, progress);
  } else {
    take_kind_of_values(*volume, request);
    if (opening.look == FirstLook::sparse) volume->set_stand_in(make_stand_in(*volume, frames, array));
  }
  return steps.move(std::move(volume));
}

}  // namespace

std::shared_ptr<const Volume> open_memory_array(const MemoryArray& array, const ReadOptions& options,
                                                const ArrayOpening& opening, Progress& progress) {
  try {
    return open_checked(without_lone_axes(array), options, opening, progress);
  } catch (const BadData& error) {
    throw UsageError(fmt::format("{}: {}", array.name, error.what()));
  }
}

}  // namespace isolens
