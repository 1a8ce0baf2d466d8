// The kernels for isolens.torch. They take the addresses of contiguous tensors whose types, sizes and device
// the package has checked, so that no call pays for a protocol, and nothing here depends on libtorch.
#include <array>
#include <optional>
#include <stdexcept>

#include "kernels/rendering.h"
#include "kernels/shared/filters/convert_arrays.h"
#include "kernels/shared/gradients/vertex_backward.h"
#include "kernels/shared/shade/composite.h"
#include "python/bindings/bindings.h"
#include "python/bindings/conversions.h"
#include "python/bindings/long_calls.h"

namespace isolens::python {
namespace {

using namespace kernels;

using Address = uintptr_t;

template <class T>
T* at(Address address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): it is a tensor's address.
}

/// The first face or point of each image, and their count.
using Ranges = std::vector<std::pair<uint32_t, uint32_t>>;
/// The address of the voxels, their type, and their count along x, y and z.
using Grid = std::tuple<Address, ScalarType, int, int, int>;
/// The height, the width and the number of layers.
using ImageShape = std::tuple<int, int, int>;
/// The positions and their count, and the checked faces and their count.
using Geometry = std::tuple<Address, uint32_t, Address, uint32_t>;
/// The blur radius, whether to correct for perspective, to clip barycentrics and to cull back faces, the near
/// plane, and whether x and y have been multiplied by z.
using FaceOptions = std::tuple<float, bool, bool, bool, float, bool>;
/// The addresses of the arrays of indices, depths, barycentrics and distances, or of their gradients.
using Fragments = std::array<Address, 4>;
/// The checked indices, the alphas and the features, the counts of pixels, layers, features and channels, the
/// compositor, and whether the features are in half precision.
using Stack = std::tuple<Address, Address, Address, size_t, int, size_t, int, Compositor, bool>;

Voxels voxels_of(const Grid& grid) {
  const auto [address, type, x, y, z] = grid;
  return {at<const void>(address), type, {x, y, z}};
}

SurfaceOptions options_for(double level, bool with_edges) {
  // PyTorch3D winds its faces the other way, as we do in a mirrored space.
  return {.level = level, .axes = {.x = {-1, 0, 0}}, .edge_ids = with_edges};
}

/// Takes voxel coordinates to the range from -1 to 1, or leaves them.
ScalePoints local_scaling(const Voxels& voxels, bool is_local) {
  const auto scale = [&](int side) { return is_local ? 2 / static_cast<float>(side - 1) : 1.0F; };
  return {.scale = {scale(voxels.dims.x), scale(voxels.dims.y), scale(voxels.dims.z)},
          .offset = is_local ? -1.0F : 0.0F};
}

Viewport viewport_of(const ImageShape& shape) {
  const auto [height, width, layers] = shape;
  return Viewport::whole(width, height, 1, layers);
}

/// With no options, the positions are points.
Batch batch_of(const Geometry& geometry, const std::optional<FaceOptions>& options) {
  const auto [positions, vertices, faces, face_count] = geometry;
  Batch batch{.mesh = {.positions = at<Float3>(positions),
                       .faces = at<Face>(faces),
                       .capacity = {vertices, face_count}},
              .primitive = options ? Primitive::triangles : Primitive::points};
  if (!options) return batch;
  bool is_homogeneous = false;
  std::tie(batch.blur_radius, batch.projection.perspective_correct, batch.clip_barycentric,
           batch.cull_backfaces, batch.projection.near_plane, is_homogeneous) = *options;
  if (is_homogeneous) batch.projection.w = batch.projection.z;
  return batch;
}

FragmentArrays arrays_of(const Fragments& fragments) {
  return {at<int32_t>(fragments[0]), at<float>(fragments[1]), at<Float3>(fragments[2]),
          at<float>(fragments[3])};
}

/// Calls `use` with the stack as CompositeInputs of its features' type.
template <class Use>
void with_inputs(const Stack& stack, Use use) {
  const auto call = [&]<class Feature>(Feature) {
    const auto [index, alphas, features, pixels, layers, count, channels, compositor, is_half] = stack;
    use(CompositeInputs<Feature>{{at<int32_t>(index), pixels, layers},
                                 at<float>(alphas),
                                 at<Feature>(features),
                                 count,
                                 channels,
                                 compositor});
  };
  if (std::get<bool>(stack)) {
    call(Half());
  } else {
    call(float());
  }
}

/// One thread's kernels for one device and stream. A call waits for the stream only to count a mesh, or to
/// learn whether indices were in range.
class TensorKernels {
 public:
  /// `flag` is a tensor of one word in host memory that the device can write, which saves a copy in each
  /// call.
  TensorKernels(std::optional<Address> stream, int threads, nb::object flag)
      : backend_(stream ? make_cuda_backend(at<void>(*stream)) : make_cpu_backend(threads)),
        has_bad_index_(at<uint32_t>(nb::cast<Address>(flag.attr("data_ptr")()))),
        flag_owner_(std::move(flag)) {}

  /// Queues a copy of the indices in 32 bits, for the call that follows. They must be from `least` to below
  /// `end`.
  void check_indices(Address indices, bool are_wide, Address checked, size_t count, int32_t least,
                     int32_t end) {
    // The call that should have followed the last check may have failed to come.
    if (is_checking_) static_cast<void>(were_indices_good());
    is_checking_ = true;
    const auto queue = [&]<class Index>(const Index* from) {
      backend_->for_each(count, CheckIndices<Index>{from, at<int32_t>(checked), least, end, has_bad_index_});
    };
    if (are_wide) {
      queue(at<int64_t>(indices));
    } else {
      queue(at<int32_t>(indices));
    }
  }

  /// Returns the counts of vertices and faces. `take_mesh` follows.
  std::pair<uint32_t, uint32_t> extract(const Grid& grid, double level, bool with_edges) {
    const StridedVoxels view = StridedVoxels::contiguous(voxels_of(grid));
    if (volume_) {
      volume_->borrow(*backend_, view);
    } else {
      volume_.emplace(*backend_, view);
    }
    const DeviceVolume& volume = *volume_;
    backend_->run([&] { backend_->extract(volume, options_for(level, with_edges), mesh_); });
    return {mesh_.size.vertices, mesh_.size.faces};
  }

  void take_mesh(const Grid& grid, bool is_local, Address positions, Address faces, Address edges) {
    ScalePoints scaling = local_scaling(voxels_of(grid), is_local);
    scaling.from = mesh_.positions.data();
    scaling.to = at<Float3>(positions);
    backend_->for_each(mesh_.size.vertices, scaling);
    backend_->for_each(size_t{3} * mesh_.size.faces,
                       WidenIndices{reinterpret_cast<int32_t*>(mesh_.faces.data()), at<int64_t>(faces)});
    if (edges == 0) return;
    // This is a copy that does not wait.
    constexpr int words = sizeof(EdgeId) / sizeof(int32_t);
    const Voxels as_voxels{
        mesh_.edge_ids.data(), ScalarType::i32, {words, static_cast<int>(mesh_.size.vertices), 1}};
    gather_voxels(*backend_, StridedVoxels::contiguous(as_voxels), at<void>(edges));
  }

  /// `scaled` is room for as many points as `of_positions` has.
  void extract_backward(const Grid& grid, double level, bool is_local, Address edges, uint32_t vertices,
                        Address of_positions, Address scaled, Address of_level, Address of_values) {
    const Voxels voxels = voxels_of(grid);
    backend_->for_each(vertices, ScalePoints{at<Float3>(of_positions), at<Float3>(scaled),
                                             local_scaling(voxels, is_local).scale, 0});
    Memory& memory = *backend_->memory();
    if (of_level != 0) memory.clear(at<void>(of_level), sizeof(double));
    if (of_values != 0)
      memory.clear(at<void>(of_values), sizeof(float) * voxels.dims.x * voxels.dims.y * voxels.dims.z);
    backend_->for_each(
        (vertices + summed_run - 1) / summed_run,
        ExtractBackward{plan_extraction(voxels, options_for(level, true)), 1, at<EdgeId>(edges), vertices,
                        at<Float3>(scaled), at<double>(of_level), at<float>(of_values)});
  }

  /// Does nothing, and returns false, if a face that was just checked is out of range.
  bool rasterize_meshes(const Geometry& geometry, const Ranges& ranges, const ImageShape& shape,
                        const FaceOptions& options, const Fragments& fragments, Address wide_index) {
    if (!were_indices_good()) return false;
    rasterize_ranges(batch_of(geometry, options), ranges, shape, fragments);
    backend_->for_each(ranges.size() * viewport_of(shape).fragment_count(),
                       WidenIndices{at<int32_t>(fragments[0]), at<int64_t>(wide_index)});
    return true;
  }

  void rasterize_points(const Geometry& geometry, const Ranges& ranges, const ImageShape& shape, float radius,
                        Address radii, const Fragments& fragments) {
    Batch batch = batch_of(geometry, std::nullopt);
    batch.point_radius = radius;
    batch.point_radii = at<float>(radii);
    rasterize_ranges(batch, ranges, shape, fragments);
  }

  /// The first of `gradients` is the forward pass's indices.
  void rasterize_backward(const Geometry& geometry, size_t images, const ImageShape& shape,
                          const std::optional<FaceOptions>& options, const Fragments& gradients,
                          Address of_projected) {
    const FragmentArrays arrays = arrays_of(gradients);
    kernels::rasterize_backward(*backend_, batch_of(geometry, options), images, viewport_of(shape),
                                arrays.index, {arrays.zbuf, arrays.bary, arrays.dists},
                                at<ProjectedGradient>(of_projected));
  }

  /// Does nothing, and returns false, if an index that was just checked is out of range.
  bool composite(const Stack& stack, Address image) {
    if (!were_indices_good()) return false;
    with_inputs(stack, [&]<class Feature>(const CompositeInputs<Feature>& inputs) {
      kernels::composite(*backend_, inputs, at<Feature>(image));
    });
    return true;
  }

  /// The features' gradient is in floats, whatever their type.
  void composite_backward(const Stack& stack, Address of_image, Address of_alphas, Address of_features) {
    with_inputs(stack, [&]<class Feature>(const CompositeInputs<Feature>& inputs) {
      if (of_features != 0)
        backend_->memory()->clear(at<void>(of_features),
                                  sizeof(float) * inputs.feature_count * inputs.channels);
      backend_->for_each(inputs.layers.pixels,
                         CompositeBackward<Feature>{inputs, at<Feature>(of_image), at<float>(of_alphas),
                                                    at<float>(of_features)});
    });
  }

 private:
  bool were_indices_good() {
    static_cast<void>(backend_->finish());
    is_checking_ = false;
    return std::exchange(*has_bad_index_, 0) == 0;
  }

  void rasterize_ranges(const Batch& batch, const Ranges& ranges, const ImageShape& shape,
                        const Fragments& fragments) {
    std::vector<IndexRange> images;
    images.reserve(ranges.size());
    for (const auto& [first, count] : ranges) images.push_back({first, count});
    kernels::rasterize(*backend_, batch, images, viewport_of(shape), arrays_of(fragments));
  }

  std::unique_ptr<Backend> backend_;
  uint32_t* has_bad_index_;
  nb::object flag_owner_;
  bool is_checking_ = false;
  DeviceMesh mesh_{backend_->memory()};
  /// It is kept for its memory alone, and points to a tensor that may be gone.
  std::optional<DeviceVolume> volume_;
};

}  // namespace

void bind_tensor_kernels(nb::module_& module) {
  nb::enum_<ScalarType>(module, "ScalarType")
      .value("uint8", ScalarType::u8)
      .value("int8", ScalarType::i8)
      .value("int16", ScalarType::i16)
      .value("int32", ScalarType::i32)
      .value("float16", ScalarType::f16)
      .value("float32", ScalarType::f32)
      .value("float64", ScalarType::f64);
  nb::enum_<Compositor>(module, "Compositor")
      .value("alpha", Compositor::alpha)
      .value("sum", Compositor::sum)
      .value("norm", Compositor::norm);
  module.attr("max_image_side") = max_image_side;
  module.attr("max_layers") = max_layers;

  const nb::call_guard<ReleasedGil> released;
  nb::class_<TensorKernels>(module, "TensorKernels")
      .def(nb::init<std::optional<Address>, int, nb::object>(), nb::arg().none(), nb::arg(), nb::arg())
      .def("check_indices", &TensorKernels::check_indices, released)
      .def("extract", &TensorKernels::extract, released)
      .def("take_mesh", &TensorKernels::take_mesh, released)
      .def("extract_backward", &TensorKernels::extract_backward, released)
      .def("rasterize_meshes", &TensorKernels::rasterize_meshes, released)
      .def("rasterize_points", &TensorKernels::rasterize_points, released)
      .def("rasterize_backward", &TensorKernels::rasterize_backward, released, nb::arg(), nb::arg(),
           nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("composite", &TensorKernels::composite, released)
      .def("composite_backward", &TensorKernels::composite_backward, released);
}

}  // namespace isolens::python
