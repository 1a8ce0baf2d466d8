#include "render/voxels/prepared_voxels.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "base/host_memory.h"
#include "base/os/large_memory.h"
#include "kernels/shared/filters/move_vertices.h"
#include "render/voxels/corners.h"
#include "render/voxels/gaussian.h"
#include "render/voxels/label_boxes.h"
#include "scene/shown_voxels.h"

namespace isolens {
namespace {

using kernels::Buffer;
using kernels::Int3;
using kernels::StridedVoxels;
using kernels::VoxelBox;

std::vector<kernels::BlurPass> passes_of(const VoxelRecipe& recipe) {
  return gaussian_passes(glm::dmat3(recipe.volume->index_to_world), recipe.smoothing);
}

/// Returns the box that each pass reads, and lastly `box`.
std::vector<VoxelBox> boxes_of_passes(const VoxelRecipe& recipe, std::span<const kernels::BlurPass> passes,
                                      const VoxelBox& box) {
  std::vector<VoxelBox> boxes(passes.size() + 1, box);
  for (size_t pass = passes.size(); pass-- > 0;) {
    const Int3 reach = upper_corner(passes[pass].step, passes[pass].step * -1) * passes[pass].radius;
    Int3 first = boxes[pass + 1].first - reach;
    Int3 end = boxes[pass + 1].first + boxes[pass + 1].dims + reach;
    if (!recipe.wraps) {
      first = upper_corner(first, {});
      end = lower_corner(end, recipe.whole_box().dims);
    }
    boxes[pass] = {first, end - first};
  }
  return boxes;
}

bool needs_doubles(const VoxelRecipe& recipe) {
  return !recipe.label && kernels::with_stored_type(recipe.volume->type, []<class Stored>(Stored) {
    return std::is_same_v<kernels::RealFor<Stored>, double>;
  });
}

/// Returns the plain frame if the back end can read it where it is: as `frame`, or as a caller's array.
std::optional<StridedVoxels> frame_in_place(kernels::Backend& backend, const VoxelRecipe& recipe,
                                            const kernels::DeviceVolume* frame) {
  if (frame != nullptr) return StridedVoxels::contiguous(frame->voxels());
  const Volume& volume = *recipe.volume;
  if (!volume.has_voxels() || recipe.frame < 0 || recipe.frame >= volume.frames)
    throw std::out_of_range("the volume has no such frame");
  const std::optional<DeviceFrame> array = volume.voxel_source()->device_frame(volume.frame_id(recipe.frame));
  if (!array || array->backend != backend.name() || !backend.memory()->can_read(array->data))
    return std::nullopt;
  if (array->stream) backend.memory()->wait_for(*array->stream);
  return StridedVoxels({array->data, volume.type, volume.grid(), volume.slope, volume.intercept},
                       {array->strides.x, array->strides.y, array->strides.z});
}

/// A recipe starts from this plain frame.
struct Input {
  StridedVoxels view;
  /// If it is false, the voxels are contiguous and on the host, and the back end cannot read them there.
  bool is_readable;
  /// The view starts at this slice of the frame.
  int first_slice = 0;

  StridedVoxels slices(int first, int count) const {
    return view.box({0, 0, first - first_slice}, {view.voxels.dims.x, view.voxels.dims.y, count});
  }
};

/// Fills `to` with the values of `box`, before any blur.
template <class Real>
void queue_copy(kernels::Backend& backend, const VoxelRecipe& recipe, const Input& input, const VoxelBox& box,
                Real* to) {
  const kernels::Voxels& source = input.view.voxels;
  kernels::CopyVoxels<Real> job{source.data, source.type, {{0, 0, input.first_slice}, source.dims},
                                to,          box,         recipe.label.has_value()};
  Buffer<std::byte> slices(backend.memory());
  if (!input.is_readable || !input.view.is_contiguous()) {
    const size_t slice_bytes = recipe.volume->bytes_per_frame() / recipe.volume->dims.z;
    job.from = slices.reserve(slice_bytes * box.dims.z);
    job.from_box = {{0, 0, box.first.z}, {source.dims.x, source.dims.y, box.dims.z}};
    for (int z = 0; z < box.dims.z; ++z) {
      const StridedVoxels slice = input.slices(kernels::wrapped(box.first.z + z, recipe.volume->dims.z), 1);
      std::byte* const place = slices.data() + slice_bytes * z;
      if (input.is_readable) {
        gather_voxels(backend, slice, place);
      } else {
        backend.memory()->copy(place, slice.voxels.data, slice_bytes);
      }
    }
  }
  if (recipe.label) {
    const kernels::Extraction plan =
        plan_extraction(source, {.level = *recipe.label, .inside = Inside::label});
    job.first_label = plan.first_high;
    job.last_label = plan.last_high;
  }
  backend.for_each(box.count(), {job});
}

/// Releasing a buffer waits for the work that uses it, so the scratch may go while that is queued.
template <class Real>
std::unique_ptr<Buffer<std::byte>> queue_voxels(kernels::Backend& backend, const VoxelRecipe& recipe,
                                                const VoxelBox& box, const Input& input) {
  const std::vector<kernels::BlurPass> passes = passes_of(recipe);
  const std::vector<VoxelBox> boxes = boxes_of_passes(recipe, passes, box);
  auto done = std::make_unique<Buffer<std::byte>>(backend.memory());
  auto next = std::make_unique<Buffer<std::byte>>(backend.memory());
  const auto room = [](Buffer<std::byte>& buffer, const VoxelBox& held) {
    return reinterpret_cast<Real*>(buffer.reserve(held.count() * sizeof(Real)));
  };
  queue_copy(backend, recipe, input, boxes.front(), room(*done, boxes.front()));
  for (size_t pass = 0; pass < passes.size(); ++pass) {
    const VoxelBox& from = boxes[pass];
    const VoxelBox& to = boxes[pass + 1];
    backend.for_each(to.count(),
                     {kernels::Blur<Real>{room(*done, from), from, room(*next, to), to, passes[pass]}});
    std::swap(done, next);
  }
  return done;
}

/// A large frame is not read unless the back end has room for it, and its memory counts.
FrameVoxels load_plain_frame(const VoxelRecipe& recipe, const std::shared_ptr<kernels::Memory>& memory) {
  const Volume& volume = *recipe.volume;
  if (!volume.is_large() || volume.follows_view || volume.loaded_frame(recipe.frame))
    return volume.load_frame(recipe.frame);
  if (!memory->is_host()) Buffer<std::byte>(memory).reserve(volume.bytes_per_frame());
  const std::shared_ptr<std::byte[]> bytes = host_bytes(memory, volume.bytes_per_frame());
  volume.read_box(volume.frame_id(recipe.frame), {.dims = volume.dims}, bytes.get());
  return {volume, bytes};
}

/// `host` gets the frame if it has to be loaded.
kernels::DeviceVolume prepare(kernels::Backend& backend, const VoxelRecipe& recipe, const VoxelBox& box,
                              const kernels::DeviceVolume* frame, const std::optional<HeldSlices>& held,
                              FrameVoxels& host) {
  const std::optional<StridedVoxels> in_place = frame_in_place(backend, recipe, frame);
  if (!in_place && !held) host = load_plain_frame(recipe, backend.memory());
  const Input input{in_place.value_or(StridedVoxels::contiguous(held ? held->voxels : host.voxels())),
                    in_place || backend.memory()->is_host(), held && !in_place ? held->first : 0};
  if (recipe.is_plain()) {
    const StridedVoxels slices = input.slices(box.first.z, box.dims.z);
    if (in_place) return {backend, slices};
    return {backend, slices.voxels};
  }
  const bool is_wide = needs_doubles(recipe);
  auto storage = (is_wide ? queue_voxels<double> : queue_voxels<float>)(backend, recipe, box, input);
  const kernels::Voxels& stored = input.view.voxels;
  const kernels::Voxels voxels{storage->data(), recipe.blurred_type(), box.dims,
                               recipe.label ? 1 : stored.slope, recipe.label ? 0 : stored.intercept};
  return {backend, voxels, std::move(storage)};
}

}  // namespace

std::shared_ptr<std::byte[]> host_bytes(const std::shared_ptr<kernels::Memory>& memory, size_t size) {
  if (!memory->is_host()) {
    require_host_memory(size, "the volume's voxels");
    return os::allocate_large(size);
  }
  const auto buffer = std::make_shared<Buffer<std::byte>>(memory, size);
  os::prefer_large_pages({buffer->data(), size});
  return {buffer, buffer->data()};
}

int blur_reach(double smoothing) {
  const std::vector<kernels::BlurPass> passes = gaussian_passes(glm::dmat3(1), smoothing);
  return passes.empty() ? 0 : passes.front().radius;
}

VoxelBox input_box(const VoxelRecipe& recipe, const VoxelBox& box) {
  return boxes_of_passes(recipe, passes_of(recipe), box).front();
}

ScalarType VoxelRecipe::blurred_type() const {
  return needs_doubles(*this) ? ScalarType::f64 : ScalarType::f32;
}

VoxelBox VoxelRecipe::whole_box() const {
  const glm::ivec3 dims = volume->dims + (wraps ? 1 : 0);
  return {{}, {dims.x, dims.y, dims.z}};
}

VoxelRecipe voxel_recipe(const Scene& scene, const Surface& surface) {
  const std::shared_ptr<const Volume> volume = shown_volume(scene, surface);
  if (surface.frame < 0 || surface.frame >= volume->frames)
    throw std::out_of_range("the volume has no such frame");
  if (!std::isfinite(surface.smoothing) || surface.smoothing < 0)
    throw std::invalid_argument("the smoothing must be finite, and not negative");
  VoxelRecipe recipe{volume, surface.frame, scene.wraps(*volume), surface.smoothing};
  if (surface.smoothing > 0 && surface.inside == Inside::label) recipe.label = surface.level;
  return recipe;
}

PreparedVoxels::PreparedVoxels(kernels::Backend& backend, VoxelRecipe recipe, const VoxelBox& box,
                               const kernels::DeviceVolume* frame, const std::optional<HeldSlices>& slices)
    : recipe_(std::move(recipe)),
      box_(box),
      voxels_(prepare(backend, recipe_, box, frame, slices, host_)),
      stretch_(backend.memory()) {
  stretch_.load(recipe_.volume->stretch);
  if (!backend.memory()->is_host() || !recipe_.is_plain()) host_ = {};
}

size_t PreparedVoxels::bytes() const {
  const bool holds_copy = host_.bytes() && !recipe_.volume->voxel_source()->is_resident();
  return voxels_.bytes() + (holds_copy ? recipe_.volume->bytes_per_frame() : 0);
}

void PreparedVoxels::queue_extraction(kernels::Backend& backend, const kernels::SurfaceOptions& options,
                                      kernels::DeviceMesh& mesh) const {
  kernels::SurfaceOptions local = options_in_box(options, box_, stretch());
  if (recipe_.label) {
    local.level = 0.5;
    local.inside = Inside::above;
  }
  backend.extract(voxels_, local, mesh);
  const Int3 shift{box_.first.x, box_.first.y, 0};
  const kernels::MeshOutput arrays = mesh.output(options.edge_ids);
  const kernels::MeshSize* const size = mesh.device_size.data();
  const size_t vertices = size_bound(mesh, options.edge_ids).vertices;
  if (shift != Int3{})
    backend.for_each(vertices, {kernels::ShiftVertices{arrays.positions, arrays.edge_ids, size, shift}});
  if (!stretch().is_even())
    backend.for_each(vertices, {kernels::StretchVertices{arrays.positions, arrays.normals, size, stretch()}});
}

VoxelBox columns_of(const VoxelRecipe& recipe) {
  if (!recipe.label || recipe.wraps || recipe.volume->is_large()) return recipe.whole_box();
  const FrameVoxels frame = recipe.volume->load_frame(recipe.frame);
  VoxelBox box = LabelBoxes(frame.voxels()).box_to_blur(*recipe.label);
  box.first.z = 0;
  box.dims.z = recipe.volume->dims.z;
  return box;
}

kernels::SurfaceOptions options_in_box(kernels::SurfaceOptions options, const VoxelBox& box,
                                       const kernels::Stretch& stretch) {
  options.crop = {options.crop.first - box.first, options.crop.last - box.first};
  options.first_slice = box.first.z;
  if (!stretch.is_even()) {
    options.stretch = {stretch.x.from(box.first.x), stretch.y.from(box.first.y), stretch.z};
  } else if (options.clip) {
    options.clip->offset = (*options.clip)(kernels::convert<float>(Int3{box.first.x, box.first.y, 0}));
  }
  return options;
}

size_t bytes_to_prepare(const VoxelRecipe& recipe, const VoxelBox& box) {
  const size_t slice_bytes = recipe.volume->bytes_per_frame() / recipe.volume->dims.z;
  if (recipe.is_plain()) return slice_bytes * box.dims.z;
  const VoxelBox widest = input_box(recipe, box);
  return slice_bytes * widest.dims.z +
         2 * widest.count() * (needs_doubles(recipe) ? sizeof(double) : sizeof(float));
}

kernels::MeshSize size_bound(const kernels::DeviceMesh& mesh, bool with_edges) {
  return mesh.positions.is_on_host() ? mesh.size : mesh.capacity(with_edges);
}

}  // namespace isolens
