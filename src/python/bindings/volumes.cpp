// The inputs that Python can give, and the volumes that they open as.
#include "python/bindings/volumes.h"

#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "base/bad_data.h"
#include "base/errors.h"
#include "io/labels/settle_labels.h"
#include "io/open/memory_array.h"
#include "io/open/overrides.h"
#include "io/open/read_flags.h"
#include "io/open/sliced_array.h"
#include "io/samples/samples.h"
#include "io/scene/open_scene.h"
#include "python/bindings/bindings.h"
#include "python/bindings/conversions.h"
#include "python/bindings/long_calls.h"
#include "python/bindings/shared_backends.h"
#include "volume/large/pyramid.h"
#include "volume/type_name.h"

namespace isolens::python {
namespace {

using AnyArray = nb::ndarray<nb::ro>;

[[noreturn]] void reject_dtype(const std::string& name) {
  throw UsageError(name + ": its dtype must be bool, an integer or a float of 16, 32 or 64 bits");
}

ElementType element_of(const std::string& name, const AnyArray& array) {
  using Code = nb::dlpack::dtype_code;
  using Kind = ElementType::Kind;
  const nb::dlpack::dtype type = array.dtype();
  const auto code = static_cast<Code>(type.code);
  const ElementType element{code == Code::Float ? Kind::real
                            : code == Code::Int ? Kind::signed_integer
                                                : Kind::unsigned_integer,
                            type.bits / size_t{8}};
  const bool is_plain = code == Code::Float || code == Code::Int || code == Code::UInt || code == Code::Bool;
  if (is_plain && type.lanes == 1 && type.bits % 8 == 0 && find_element_type(element_name(element)))
    return element;
  reject_dtype(name);
}

VolumeInput array_input(const std::string& name, const AnyArray& array, FirstLook look, bool copies) {
  MemoryArray described{.name = name,
                        .data = array.data(),
                        .element = element_of(name, array),
                        .owner = std::make_shared<AnyArray>(array)};
  for (size_t axis = 0; axis < array.ndim(); ++axis) {
    described.shape.push_back(array.shape(axis));
    described.strides.push_back(array.stride(axis) * static_cast<int64_t>(described.element.size));
  }
  const int place = array.device_type();
  const bool is_on_gpu = place == nb::device::cuda::value || place == nb::device::cuda_managed::value;
  if (!is_on_gpu && place != nb::device::cpu::value && place != nb::device::cuda_host::value)
    throw UsageError(name + ": it must be in the host's memory or on a CUDA device");
  return {name, [=, device = array.device_id()](const ReadOptions& options, Progress& progress) {
            MemoryArray placed = described;
            if (is_on_gpu) {
              placed.downloader = downloader_for(device);
              // The package asks the array's library to order its work before CUDA's default stream.
              placed.stream = nullptr;
            }
            return open_memory_array(placed, options, {look, copies}, progress);
          }};
}

/// `read` takes a start and a size for each axis, slowest first, and returns a contiguous array of that
/// region.
VolumeInput sliced_input(const std::string& name, const std::string& dtype,
                         const std::vector<uint64_t>& shape, const std::vector<uint64_t>& chunk,
                         nb::callable read) {
  const std::optional<ElementType> element = find_element_type(dtype);
  if (!element) reject_dtype(name);
  // The last thread to let go of it may be any.
  const std::shared_ptr<nb::callable> held(new nb::callable(std::move(read)), [](nb::callable* function) {
    if (!nb::is_alive()) return;
    const nb::gil_scoped_acquire gil;
    delete function;
  });
  const auto reversed = [](const std::vector<uint64_t>& numbers) {
    return std::vector(numbers.rbegin(), numbers.rend());
  };
  ArrayLevel level{
      reversed(shape), reversed(chunk),
      [held, reversed](const ArrayRegion& region, std::span<std::byte> values, const Progress& progress) {
        progress.check();
        const nb::gil_scoped_acquire gil;
        try {
          const auto part = nb::cast<nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>>(
              (*held)(reversed(region.first), reversed(region.sizes)));
          if (part.nbytes() != values.size())
            throw BadData("a slice of it has another size than was asked for");
          std::memcpy(values.data(), part.data(), values.size());
        } catch (const nb::python_error& error) {
          throw BadData(nb::repr(error.value()).c_str());
        }
      }};
  return {name, [name, type = *element, level](const ReadOptions& options, Progress& progress) {
            return open_sliced_array(name, type, level, options, progress);
          }};
}

/// An open volume is not read again, so it takes only the options that describe its voxels anew.
std::shared_ptr<const Volume> describe_anew(const std::shared_ptr<const Volume>& volume,
                                            const ReadOptions& options) {
  ReadOptions added;
  for (const auto& [flag, text] : options) {
    const bool fills_gap =
        (flag == "index-to-world" || flag == "spacing" || flag == "units") && !volume->has_geometry;
    const bool is_known = volume->read_options.contains(flag) && volume->read_options.at(flag) == text;
    if (!is_known && (fills_gap || (flag == "convert-units" && text != volume->units) || flag == "values"))
      added[flag] = text;
  }
  if (added.empty()) return volume;
  auto described = std::make_shared<Volume>(*volume, volume->voxel_source());
  for (const auto& [flag, text] : added) described->read_options[flag] = text;
  ReadRequest request(volume->name, added);
  GeometryOverrides(request).apply(*described);
  take_kind_of_values(*described, request);
  if (volume->is_large()) described->set_pyramid(make_pyramid(*described, volume->pyramid().sizes));
  return described;
}

/// These outrank the options that the input is later opened with.
VolumeInput with_options(const VolumeInput& input, const ReadOptions& own) {
  return {input.name, [input, own](const ReadOptions& asked, Progress& progress) {
            ReadOptions options = own;
            options.insert(asked.begin(), asked.end());
            return input.open(options, progress);
          }};
}

nb::dict describe_volume(const VolumeHandle& handle) {
  const Volume& volume = *handle.volume;
  const glm::dmat4 by_rows = glm::transpose(volume.index_to_world);
  nb::dict facts;
  facts["name"] = to_python(volume.name);
  facts["format"] = to_python(volume.format);
  facts["units"] = to_python(volume.units);
  facts["dtype"] = to_python(type_name(volume.type));
  facts["shape"] = nb::make_tuple(volume.frames, volume.dims.z, volume.dims.y, volume.dims.x);
  facts["repeats"] = nb::make_tuple(volume.repeats.z, volume.repeats.y, volume.repeats.x);
  facts["channels"] = volume.channel_count();
  facts["channel_stride"] = volume.channel_stride;
  facts["slope"] = volume.slope;
  facts["intercept"] = volume.intercept;
  facts["index_to_world"] = std::vector(glm::value_ptr(by_rows), glm::value_ptr(by_rows) + 16);
  facts["has_geometry"] = volume.has_geometry;
  facts["is_uneven"] = volume.stretch != nullptr;
  facts["is_in_file"] = !volume.source.empty();
  facts["source"] = nb::bytes(volume.source.data(), volume.source.size());
  facts["notes"] = to_python(app::notes_on_volume(volume));
  return facts;
}

using Bytes = nb::ndarray<nb::numpy, const uint8_t, nb::ndim<1>>;

Bytes frame_bytes(const VolumeHandle& handle, int frame) {
  const Volume& volume =
      handle.volume->is_large() ? *handle.volume->pyramid().levels.front().volume : *handle.volume;
  const SharedBytes bytes =
      long_call([&](Progress& progress) { return volume.stream_frame(frame, progress).bytes(); });
  return {bytes.get(), {volume.bytes_per_frame()}, owner_of(bytes)};
}

std::optional<Bytes> owned_bytes(const VolumeHandle& handle) {
  const Volume& volume = *handle.volume;
  const SharedBytes bytes = volume.owned_bytes();
  if (!bytes) return std::nullopt;
  return Bytes(bytes.get(), {volume.bytes_per_frame() * volume.frames}, owner_of(bytes));
}

}  // namespace

void bind_volumes(nb::module_& module) {
  nb::enum_<FirstLook>(module, "FirstLook")
      .value("whole", FirstLook::whole)
      .value("sparse", FirstLook::sparse)
      .value("none", FirstLook::none);

  nb::class_<VolumeHandle>(module, "Volume")
      .def("describe", describe_volume)
      .def("options", [](const VolumeHandle& handle) { return handle.volume->read_options; })
      .def("placement", [](const VolumeHandle& handle) { return options_to_place_like(*handle.volume); })
      .def("frame_bytes", frame_bytes)
      .def("owned_bytes", owned_bytes);

  nb::class_<VolumeInput>(module, "Input")
      .def_static("of_name", [](const nb::bytes& name) { return VolumeInput{bytes_of(name)}; })
      .def_static("of_array", array_input)
      .def_static("of_sliced", sliced_input)
      .def_static("of_volume",
                  [](const VolumeHandle& handle) {
                    return VolumeInput{handle.volume->name, [handle](const ReadOptions& options, Progress&) {
                                         return describe_anew(handle.volume, options);
                                       }};
                  })
      .def("with_options", with_options)
      .def("open", [](const VolumeInput& input, const ReadOptions& options) {
        return VolumeHandle{long_call([&](Progress& progress) { return input.open(options, progress); })};
      });

  module.def("sample_names", [] {
    std::vector<std::string> names;
    for (const SampleInfo& sample : built_in_samples()) names.emplace_back(sample.name);
    return names;
  });
  module.def("combine_inputs", [](std::vector<std::string> files, ReadOptions options) {
    std::string first = combine_inputs(std::move(files), options);
    return std::pair(std::move(first), std::move(options));
  });
}

}  // namespace isolens::python
