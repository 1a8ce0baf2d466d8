// The HDF5 library crashes or loops on some damaged files, and is slow to load, so it runs in this program,
// isolens-read-hdf5.
#include <hdf5.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "base/lower_case.h"
#include "base/os/inside_helper.h"
#include "io/formats/hdf5/helper/dimensions.h"
#include "io/formats/hdf5/helper/library.h"
#include "io/formats/hdf5/protocol.h"
#include "io/streams/lz_blocks.h"

namespace isolens {
namespace {

/// Values are sent in slabs of about this size, so that the helper never holds a second copy of a volume.
constexpr uint64_t slab_size = 4 << 20;
/// A damaged file can ask for any amount of memory. The library may have this much, plus these multiples of
/// the file's size and of a slab's.
constexpr uint64_t spare_memory = 128 << 20;
constexpr uint64_t memory_per_file_byte = 4;
constexpr uint64_t memory_per_slab_byte = 16;
/// Deflate packs at most about 1,000 to 1, so a dataset past this ratio is nearly all unwritten or is
/// damaged.
constexpr uint64_t max_inflation = 4096;
constexpr size_t max_datasets = 1 << 18;
constexpr uint64_t max_path_size = 1 << 16;
/// A compressed file arrives inflated, and is held in memory.
constexpr uint64_t max_image_size = uint64_t{2} << 30;
/// This is the number under which h5py registered its filter.
constexpr H5Z_filter_t lzf_filter = 32000;
/// NetCDF leaves this in reals that were never written, unless the variable has a _FillValue.
constexpr double netcdf_default_fill = 0x1.ep122;

/// Undoes h5py's own filter, which is not part of the library. Its third setting is a chunk's size.
size_t undo_lzf(unsigned flags, size_t count, const unsigned* settings, size_t size, size_t* capacity,
                void** bytes) {
  if ((flags & H5Z_FLAG_REVERSE) == 0 || count < 3) return 0;
  // A checksum may have been added before compressing.
  const size_t room = size_t{settings[2]} + 4;
  void* const output = H5allocate_memory(room, false);
  if (output == nullptr) return 0;
  const size_t written =
      decode_lzf({static_cast<const std::byte*>(*bytes), size}, {static_cast<std::byte*>(output), room});
  H5free_memory(*bytes);
  *bytes = output;
  *capacity = room;
  return written >= settings[2] ? written : 0;
}

/// Only this local file is ever opened: no plugin is loaded, and no link or driver leads elsewhere.
hid_t open_file(const std::string& path, std::string& image) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  H5PLset_loading_state(0);
  static constexpr H5Z_class2_t lzf{H5Z_CLASS_T_VERS, lzf_filter, 0, 1, "lzf", nullptr, nullptr, undo_lzf};
  checked(H5Zregister(&lzf));
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(*access, false, true);
  checked(image.empty() ? H5Pset_fapl_sec2(*access) : H5Pset_fapl_core(*access, slab_size, false));
  if (!image.empty()) checked(H5Pset_file_image(*access, image.data(), image.size()));
  // The name of an image must be no file's.
  return checked(H5Fopen((image.empty() ? path : path + "/inflated").c_str(), H5F_ACC_RDONLY, *access));
}

/// Returns nothing unless the type holds plain numbers. h5py stores bool as an enumeration.
std::optional<ElementType> element_of(hid_t type) {
  using enum ElementType::Kind;
  const H5T_class_t kind = H5Tget_class(type);
  const size_t size = H5Tget_size(type);
  if (kind == H5T_FLOAT) return ElementType{real, size <= 4 ? 4U : 8U};
  if ((kind != H5T_INTEGER && kind != H5T_ENUM) || size > 8) return std::nullopt;
  return ElementType{H5Tget_sign(type) == H5T_SGN_2 ? signed_integer : unsigned_integer, std::bit_ceil(size)};
}

hid_t native_type(ElementType element) {
  if (element.kind == ElementType::Kind::real)
    return element.size == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  const std::array types{H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_UINT32, H5T_NATIVE_UINT64,
                         H5T_NATIVE_INT8,  H5T_NATIVE_INT16,  H5T_NATIVE_INT32,  H5T_NATIVE_INT64};
  return types[std::countr_zero(element.size) + (element.kind == ElementType::Kind::signed_integer ? 4 : 0)];
}

std::optional<Hdf5Dataset> describe(hid_t file, const std::string& path) {
  const Handle dataset(H5Dopen2(file, path.c_str(), H5P_DEFAULT));
  const std::optional<ElementType> element = element_of(*Handle(H5Dget_type(*dataset)));
  if (!element) return std::nullopt;
  Hdf5Dataset described{.element = *element};
  // Asking a virtual dataset for its size would open the files behind it.
  if (H5Pget_layout(*Handle(H5Dget_create_plist(*dataset))) == H5D_VIRTUAL) return std::nullopt;
  std::array<hsize_t, Hdf5Dataset::max_rank> shape{};
  described.rank = static_cast<uint64_t>(
      checked(H5Sget_simple_extent_dims(*Handle(H5Dget_space(*dataset)), shape.data(), nullptr)));
  std::ranges::copy(shape, described.shape.begin());
  std::array<hsize_t, Hdf5Dataset::max_rank> chunk{};
  chunk.fill(1);
  if (described.rank > 0) chunk.at(described.rank - 1) = shape.at(described.rank - 1);
  if (const Handle creation(H5Dget_create_plist(*dataset)); H5Pget_layout(*creation) == H5D_CHUNKED)
    H5Pget_chunk(*creation, static_cast<int>(described.rank), chunk.data());
  std::ranges::copy(chunk, described.chunk.begin());

  read_attribute(*dataset, "scale_factor", {&described.slope, 1});
  read_attribute(*dataset, "add_offset", {&described.intercept, 1});
  if (element->kind == ElementType::Kind::real && has_dimension_scales(*dataset))
    described.fill = netcdf_default_fill;
  read_attribute(*dataset, "_FillValue", {&described.fill, 1});
  read_attribute(*dataset, "missing_value", {&described.missing, 1});
  if (lower_case(text_attribute(*dataset, "_Unsigned")) == "true")
    described.sign = Hdf5Dataset::Sign::unsigned_bits;
  if (read_attribute(*dataset, "element_size_um", described.spacing)) {
    std::ranges::reverse(described.spacing);
    described.geometry = Hdf5Dataset::Geometry::fiji;
  } else if (path.starts_with("/VTKHDF/")) {
    const Handle group(H5Gopen2(file, "/VTKHDF", H5P_DEFAULT));
    if (read_attribute(*group, "WholeExtent", described.extent))
      described.geometry = Hdf5Dataset::Geometry::vtk;
    read_attribute(*group, "Spacing", described.spacing);
    read_attribute(*group, "Origin", described.origin);
    read_attribute(*group, "Direction", described.directions);
  }
  return described;
}

struct Objects {
  std::vector<std::string> datasets;
  /// These are the paths of all datasets and groups. Any other path could lead through a link to another
  /// file.
  std::set<std::string> paths{"/"};
};

/// The visit follows hard links only, and comes to each object once.
Objects list_objects(hid_t file) {
  Objects objects;
  const auto note = [](hid_t /*root*/, const char* name, const H5O_info2_t* object, void* found) {
    auto& [datasets, paths] = *static_cast<Objects*>(found);
    const std::string path = std::string("/") + name;
    if (object->type == H5O_TYPE_DATASET) datasets.push_back(path);
    paths.insert(path);
    return datasets.size() > max_datasets ? 1 : 0;
  };
  if (checked(H5Ovisit3(file, H5_INDEX_NAME, H5_ITER_INC, note, &objects, H5O_INFO_BASIC)) > 0) {
    throw BadData("it is past the limit of " + std::to_string(max_datasets) + " datasets");
  }
  return objects;
}

void check_storage(hid_t creation, uint64_t size, uint64_t file_size) {
  if (H5Pget_external_count(creation) > 0)
    throw BadData("its values lie in other files, which are not followed");
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter =
        H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, name.size() - 1, name.data(), nullptr);
    if (H5Zfilter_avail(filter) <= 0) {
      throw BadData("its filter, number " + std::to_string(filter) + " '" + name.data() +
                    "', is not supported; " +
                    (H5Zfilter_avail(H5Z_FILTER_SZIP) > 0 ? "gzip, LZF and SZIP are" : "gzip and LZF are"));
    }
  }
  if (size > spare_memory / 2 + max_inflation * file_size)
    throw BadData("its " + std::to_string(size) + " bytes are past the limit of " +
                  std::to_string(max_inflation) +
                  " times the file's length; if it is sound but nearly empty, write all its chunks");
}

/// Slabs are whole chunks along the first axis that is longer than 1, so that none is decoded twice.
void send_values(const Hdf5Connection& parent, hid_t dataset, const Hdf5Dataset& described,
                 ElementType element, bool allows_unwritten, uint64_t file_size) {
  std::vector<hsize_t> counts(described.shape.begin(), described.shape.begin() + described.rank);
  uint64_t total = 1;
  for (const hsize_t count : counts) total *= count;
  const uint64_t size = total * element.size;
  const Handle creation(H5Dget_create_plist(dataset));
  check_storage(*creation, total * described.element.size, file_size);
  if (!allows_unwritten && H5Dget_storage_size(dataset) == 0) throw BadData("its values were never written");
  if (total == 1) {
    std::array<char, sizeof(double)> value{};
    checked(H5Dread(dataset, native_type(element), H5S_ALL, H5S_ALL, H5P_DEFAULT, value.data()));
    parent.send_text("");
    parent.send_text({value.data(), size});
    return;
  }

  const auto axis = static_cast<size_t>(
      std::ranges::find_if(counts, [](hsize_t count) { return count > 1; }) - counts.begin());
  const hsize_t length = counts.at(axis);
  const uint64_t layer_size = size / length;
  std::vector<hsize_t> chunk(counts.size(), 1);
  if (H5Pget_layout(*creation) == H5D_CHUNKED)
    H5Pget_chunk(*creation, static_cast<int>(chunk.size()), chunk.data());
  const hsize_t unit = std::clamp<hsize_t>(chunk[axis], 1, length);
  const hsize_t step = std::min(length, std::max<hsize_t>(slab_size / layer_size / unit, 1) * unit);
  os::limit_own_memory(spare_memory + memory_per_file_byte * file_size +
                       memory_per_slab_byte * step * layer_size);
  const auto slab = std::make_unique_for_overwrite<char[]>(step * layer_size);

  const Handle space(H5Dget_space(dataset));
  for (std::vector<hsize_t> start(counts.size()); start[axis] < length; start[axis] += step) {
    counts[axis] = std::min(step, length - start[axis]);
    checked(H5Sselect_hyperslab(*space, H5S_SELECT_SET, start.data(), nullptr, counts.data(), nullptr));
    const Handle memory(H5Screate_simple(static_cast<int>(counts.size()), counts.data(), nullptr));
    // Chunks that were never written may be left untouched.
    std::fill_n(slab.get(), counts[axis] * layer_size, 0);
    checked(H5Dread(dataset, native_type(element), *memory, *space, H5P_DEFAULT, slab.get()));
    parent.send_text("");
    parent.send_text({slab.get(), counts[axis] * layer_size});
  }
}

void send_region(const Hdf5Connection& parent, hid_t dataset, const Hdf5Dataset& described,
                 uint64_t file_size) {
  std::vector<hsize_t> first;
  std::vector<hsize_t> counts;
  uint64_t size = described.element.size;
  for (size_t axis = 0; axis < described.rank; ++axis) {
    first.push_back(parent.receive<uint64_t>());
    size *= counts.emplace_back(parent.receive<uint64_t>());
  }
  // A large dataset may rightly be nearly empty, so its size is not held against it.
  check_storage(*Handle(H5Dget_create_plist(dataset)), 0, file_size);
  const Handle space(H5Dget_space(dataset));
  checked(H5Sselect_hyperslab(*space, H5S_SELECT_SET, first.data(), nullptr, counts.data(), nullptr));
  const Handle memory(H5Screate_simple(static_cast<int>(counts.size()), counts.data(), nullptr));
  std::string values(size, '\0');
  checked(H5Dread(dataset, native_type(described.element), *memory, *space, H5P_DEFAULT, values.data()));
  parent.send_text("");
  parent.send_text(values);
}

void send_attribute(const Hdf5Connection& parent, hid_t file, const Objects& objects,
                    const std::string& path) {
  const std::string name = parent.receive_text(max_path_size);
  Hdf5Attribute attribute;
  if (objects.paths.contains(path)) {
    const Handle object(H5Oopen(file, path.c_str(), H5P_DEFAULT));
    attribute = {text_attribute(*object, name.c_str()),
                 numbers_attribute(*object, name.c_str(), Hdf5Attribute::max_numbers)};
  }
  parent.send_text("");
  parent.send_attribute(attribute);
}

/// It ends only with an exception, which it gets at the latest when isolens hangs up.
[[noreturn]] void serve(const Hdf5Connection& parent) {
  const std::string path = parent.receive_text(max_path_size);
  std::string image = parent.receive_text(max_image_size);
  const uint64_t file_size = image.empty() ? std::filesystem::file_size(path) : image.size();
  os::limit_own_memory(spare_memory + memory_per_file_byte * file_size);
  const Handle file(open_file(path, image));

  const Objects objects = list_objects(*file);
  std::vector<std::pair<std::string, Hdf5Dataset>> datasets;
  for (const std::string& name : objects.datasets) {
    if (const std::optional<Hdf5Dataset> dataset = describe(*file, name))
      datasets.emplace_back(name, *dataset);
  }
  parent.send_text("");
  parent.send<uint64_t>(datasets.size());
  for (const auto& [name, dataset] : datasets) {
    parent.send(dataset);
    parent.send_text(name);
  }
  while (true) {
    const auto request = parent.receive<Hdf5Request>();
    const std::string name = parent.receive_text(max_path_size);
    if (request == Hdf5Request::attribute) {
      send_attribute(parent, *file, objects, name);
      continue;
    }
    const auto found = std::ranges::find_if(datasets, [&](const auto& entry) { return entry.first == name; });
    Hdf5Connection::check(found != datasets.end());
    const Handle dataset(H5Dopen2(*file, name.c_str(), H5P_DEFAULT));
    if (request == Hdf5Request::dimensions) {
      const std::vector<Hdf5Dimension> dimensions = read_dimensions(*dataset, found->second);
      parent.send_text("");
      for (const Hdf5Dimension& dimension : dimensions) parent.send_dimension(dimension);
    } else if (request == Hdf5Request::region) {
      send_region(parent, *dataset, found->second, file_size);
    } else {
      send_values(parent, *dataset, found->second, parent.receive<ElementType>(),
                  request == Hdf5Request::values_or_fill, file_size);
    }
  }
}

}  // namespace
}  // namespace isolens

int main() {
  using namespace isolens;
  const Progress never_cancelled;
  os::ParentChannel channel;
  const Hdf5Connection parent{channel, never_cancelled, std::chrono::seconds::max()};
  std::string cause;
  try {
    serve(parent);
  } catch (const std::exception& error) {
    cause = error.what();
  }
  try {
    parent.send_text(cause);
  } catch (const BadData&) {
    return 2;
  }
  return 1;
}
