#include "io/formats/hdf5/hdf5.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/os/helper_program.h"
#include "base/os/large_memory.h"
#include "io/decode/byte_order.h"
#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/hdf5/netcdf.h"
#include "io/formats/hdf5/protocol.h"
#include "io/formats/vtk/grid.h"
#include "io/open/components.h"
#include "io/open/first_views.h"
#include "io/open/open_array.h"
#include "io/streams/random_access.h"

namespace isolens {
namespace {

/// A longer path or message means that the helper has gone wrong.
constexpr uint64_t max_text_size = 1 << 16;
/// This much of the library's own message is shown.
constexpr size_t max_cause_length = 300;
/// Any superblock that is looked for lies within this many bytes.
constexpr size_t head_size = 4096;
/// The helper counts as hung when it is silent for the least timeout, plus what the file's size and the
/// dataset's would take at these rates, which are far below any machine's.
constexpr std::chrono::seconds least_timeout(10);
constexpr uint64_t file_bytes_per_second = 1 << 20;
constexpr uint64_t inflated_bytes_per_second = 32 << 20;
/// Beyond this, a double no longer holds every whole number safely.
constexpr double max_extent = 1e15;

void receive_status(const Hdf5Connection& helper) {
  const std::string cause = helper.receive_text(max_text_size);
  if (!cause.empty()) throw BadData(printable(cause, max_cause_length));
}

/// A user block may come first, as in MATLAB's files.
size_t find_superblock(std::string_view head) {
  for (const size_t offset : {0, 512, 1024, 2048}) {
    if (head.size() > offset && head.substr(offset).starts_with("\x89HDF\r\n\x1a\n")) return offset;
  }
  return std::string_view::npos;
}

/// Inflates no further than the end of the file that the superblock gives, which is its third address.
std::string inflate_file(Source& source) {
  std::string head(source.peek(head_size));
  head.resize(head_size);
  const size_t start = find_superblock(head);
  const auto byte = [&](size_t offset) -> size_t { return static_cast<uint8_t>(head[start + offset]); };
  const size_t version = byte(8);
  const size_t width = std::min<size_t>(byte(version < 2 ? 13 : 9), 8);
  const size_t place = start + (version < 2 ? 24 + 4 * version : 12) + 2 * width;
  const auto end = load_number<uint64_t>(std::string_view(head).substr(place, width), std::endian::little);
  std::string bytes = inflate_rest(source, std::max<uint64_t>(start + end, head.size()));
  source.finish();
  return bytes;
}

struct Candidate {
  uint64_t index = 0;
  std::string path;
  Hdf5Dataset dataset;
  StoredArray array;
  size_t size = 0;
};

/// As in NumPy, a batch or a channel of one is no axis of the volume.
StoredArray describe_array(const Hdf5Dataset& dataset) {
  Hdf5Connection::check(dataset.rank <= Hdf5Dataset::max_rank &&
                        find_element_type(element_name(dataset.element)));
  StoredArray array{.element = dataset.element,
                    .sizes = {dataset.shape.begin(), dataset.shape.begin() + dataset.rank}};
  if (dataset.sign == Hdf5Dataset::Sign::unsigned_bits && array.element.kind != ElementType::Kind::real)
    array.element.kind = ElementType::Kind::unsigned_integer;
  std::ranges::reverse(array.sizes);
  if (array.sizes.size() > 3) std::erase(array.sizes, 1);
  return array;
}

std::vector<Candidate> receive_volumes(const Hdf5Connection& helper) {
  receive_status(helper);
  const auto count = helper.receive<uint64_t>();
  std::vector<Candidate> volumes;
  std::string objection;
  for (uint64_t index = 0; index < count; ++index) {
    Candidate candidate{.index = index, .dataset = helper.receive<Hdf5Dataset>()};
    candidate.path = helper.receive_text(max_text_size);
    candidate.array = describe_array(candidate.dataset);
    try {
      candidate.size = checked_size(candidate.array);
      volumes.push_back(std::move(candidate));
    } catch (const BadData& error) {
      if (objection.empty() || candidate.dataset.rank > 1)
        objection = fmt::format("dataset {}: {}", in_quotes(candidate.path), error.what());
    }
  }
  if (count == 0) throw BadData("it has no dataset of plain numbers");
  if (volumes.empty() && count == 1) throw BadData(objection);
  if (volumes.empty()) refuse("none of its {} datasets is a volume; {}", count, objection);
  return volumes;
}

/// Asks for the dataset, and returns a dimension for each axis of its array.
std::vector<Hdf5Dimension> receive_dimensions(const Hdf5Connection& helper, const Candidate& chosen) {
  helper.send(chosen.index);
  receive_status(helper);
  std::vector<Hdf5Dimension> dimensions;
  for (const uint64_t length : std::span(chosen.dataset.shape).first(chosen.dataset.rank)) {
    Hdf5Dimension dimension = helper.receive_dimension(length);
    if (length > 1) dimensions.insert(dimensions.begin(), std::move(dimension));
  }
  return dimensions;
}

std::unique_ptr<std::byte[]> receive_voxels(const Hdf5Connection& helper, const Candidate& chosen,
                                            Progress& progress) {
  require_memory(chosen.size);
  auto bytes = os::allocate_large(chosen.size);
  for (size_t done = 0; done < chosen.size;) {
    receive_status(helper);
    const auto size = helper.receive<uint64_t>();
    Hdf5Connection::check(size > 0 && size <= chosen.size - done);
    helper.receive_bytes({&bytes[done], size});
    done += size;
    progress.report(ProgressSpan().at(done, chosen.size));
  }
  return bytes;
}

bool is_on_cells(const Candidate& candidate) {
  return candidate.dataset.geometry == Hdf5Dataset::Geometry::vtk &&
         candidate.path.starts_with("/VTKHDF/CellData/");
}

/// In VTKHDF, time comes before the grid's three axes, and components after them.
bool ends_with_components(const Candidate& candidate) {
  const Hdf5Dataset& dataset = candidate.dataset;
  if (dataset.geometry != Hdf5Dataset::Geometry::vtk || candidate.array.sizes.size() <= 3) return false;
  for (size_t axis = 0; axis < 3; ++axis) {
    const double cells = dataset.extent[2 * axis + 1] - dataset.extent[2 * axis];
    if (static_cast<double>(candidate.array.sizes[axis + 1]) != cells + (is_on_cells(candidate) ? 0 : 1))
      return false;
  }
  return true;
}

void place_vtk(const Candidate& chosen, Volume& volume) {
  const Hdf5Dataset& dataset = chosen.dataset;
  VtkGrid grid;
  for (int i = 0; i < 9; ++i) grid.directions[i % 3][i / 3] = dataset.directions[i];
  for (int axis = 0; axis < 3; ++axis) {
    grid.origin[axis] = dataset.origin[axis];
    grid.spacing[axis] = dataset.spacing[axis];
    const double first = dataset.extent[2 * axis];
    grid.extent[2 * axis] = std::abs(first) < max_extent ? static_cast<int64_t>(first) : 0;
  }
  grid.place({.is_on_cells = is_on_cells(chosen)}, volume);
}

/// Each size stays with its stored axis, whichever of x, y and z that is taken for.
void place_fiji(const Hdf5Dataset& dataset, const StoredArray& array, Volume& volume) {
  glm::dvec3 spacing(1);
  for (int axis = 0; axis < 3; ++axis) {
    const auto is_faster = [&](size_t other) { return other < array.spatial_axes[axis]; };
    spacing[axis] = dataset.spacing[std::ranges::count_if(array.spatial_axes, is_faster)];
  }
  place_volume(volume, grid_placement(spacing, volume.warnings));
  volume.units = "um";
  volume.suggested_view = image_stack_view;
}

/// Formats that are built on HDF5 are known by where they keep their voxels.
void warn_of_layout(std::string_view path, std::vector<std::string>& warnings) {
  if (path.starts_with("/VTKHDF/")) {
    warnings.emplace_back("it is not VTK image data, so its coordinates are voxel indices");
  } else if (path.starts_with("/minc-2.0/")) {
    warnings.emplace_back("it is MINC 2, whose geometry and scale of values are not applied");
  } else if (path.starts_with("/DataSet/ResolutionLevel ")) {
    warnings.emplace_back(
        "it is from Imaris, whose geometry is not applied and whose padding is not cut off");
  }
}

}  // namespace

bool is_hdf5(std::string_view head) { return find_superblock(head) != std::string_view::npos; }

Volume read_hdf5(Source& source, ReadRequest& request) {
  const std::string inflated = source.is_plain_file() ? "" : inflate_file(source);
  const uint64_t file_size = source.is_plain_file() ? source.max_remaining() : inflated.size();
  const std::unique_ptr<os::Channel> program = os::start_helper("isolens-read-hdf5");
  Hdf5Connection helper{*program, source.progress(),
                        least_timeout + std::chrono::seconds(file_size / file_bytes_per_second)};
  helper.send_text(std::filesystem::absolute(source.path()).string());
  helper.send_text(inflated);

  const std::vector<Candidate> volumes = receive_volumes(helper);
  Alternatives alternatives;
  for (const Candidate& candidate : volumes) {
    const std::vector<uint64_t> shape(candidate.array.sizes.rbegin(), candidate.array.sizes.rend());
    alternatives.push_back(
        {candidate.path, fmt::format("{} {}", shape_text(shape), element_name(candidate.array.element))});
  }
  const auto largest = std::ranges::max_element(
      volumes, {}, [](const Candidate& other) { return other.size / other.array.element.size; });
  Volume volume;
  const Candidate& chosen = volumes[request.choose_or_warn(
      "array", alternatives, static_cast<size_t>(largest - volumes.begin()), "volumes", volume.warnings)];

  const std::string part = "dataset " + in_quotes(chosen.path);
  const auto dimensions = within(part, [&] { return receive_dimensions(helper, chosen); });
  StoredArray array = chosen.array;
  Components components;
  if (!request.has("axes") && ends_with_components(chosen)) {
    array.spatial_axes = {1, 2, 3};
    components = {.count = array.sizes[0], .prefers_magnitude = true};
  } else {
    components = choose_axes(array, false, request, volume.warnings, netcdf_axis_order(dimensions));
  }
  // A slab may be the whole dataset, and empty space takes long to inflate for the little that it stores.
  helper.timeout += std::chrono::seconds(chosen.size / inflated_bytes_per_second);
  // Values that mark missing data can change the type, so a dataset that names any must be read.
  const bool marks_gaps = !std::isnan(chosen.dataset.fill) || !std::isnan(chosen.dataset.missing);
  if (marks_gaps || !describe_only(array, request, volume)) {
    auto bytes = within(part, [&] { return receive_voxels(helper, chosen, source.progress()); });
    adopt_array(array, std::move(bytes), volume, source.progress());
  }
  unpack_netcdf_values(chosen.dataset, volume);
  if (chosen.dataset.geometry == Hdf5Dataset::Geometry::vtk) {
    place_vtk(chosen, volume);
  } else if (chosen.dataset.geometry == Hdf5Dataset::Geometry::fiji) {
    place_fiji(chosen.dataset, array, volume);
  } else {
    place_by_coordinates(dimensions, array, volume);
    warn_of_layout(chosen.path, volume.warnings);
  }
  choose_component(volume, components, request);
  return volume;
}

}  // namespace isolens
