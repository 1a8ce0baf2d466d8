#include "io/formats/dicom/series/slice.h"

#include <algorithm>
#include <cmath>

#include "io/decode/byte_order.h"
#include "io/decode/text.h"
#include "io/formats/dicom/pixels.h"

namespace isolens {
namespace {

using enum DicomTag;

/// A length in millimetres beyond this is damage, and its square could overflow.
constexpr double max_coordinate = 1e12;
/// Directions are stored with few digits, so the area that the two unit vectors span may differ from 1 by
/// this much.
constexpr double unit_area_tolerance = 0.05;
/// Directions and spacings are text, whose last digits may differ from slice to slice by this share.
constexpr double plane_tolerance = 1e-3;
/// A frame has at most 65,535 pixels a side, so more tiles than this would be tiny.
constexpr double max_tiles = 65536;

/// Returns nothing unless the attribute is there.
std::optional<std::vector<double>> exact_numbers(const DicomFile& file, DicomTag tag, size_t frame,
                                                 std::string_view name, size_t count) {
  std::vector<double> values = file.numbers(tag, frame);
  if (values.empty()) return std::nullopt;
  const bool is_huge =
      std::ranges::any_of(values, [](double value) { return std::abs(value) > max_coordinate; });
  if (values.size() != count || is_huge)
    refuse("its {}, {}, must be {} numbers", name, in_quotes(file.text(tag, frame)), count);
  return values;
}

std::optional<glm::dvec3> position_of(const DicomFile& file, size_t frame) {
  const auto place = exact_numbers(file, position, frame, "ImagePositionPatient", 3);
  if (!place) return std::nullopt;
  return glm::dvec3((*place)[0], (*place)[1], (*place)[2]);
}

DicomPlane plane_of(const DicomFile& file, size_t frame, const SliceShape& shape) {
  DicomPlane plane{shape};
  if (const auto spacing = exact_numbers(file, pixel_spacing, frame, "PixelSpacing", 2))
    plane.spacing = {(*spacing)[1], (*spacing)[0]};
  if (const auto cosines = exact_numbers(file, orientation, frame, "ImageOrientationPatient", 6)) {
    plane.is_oriented = true;
    plane.along_row = {(*cosines)[0], (*cosines)[1], (*cosines)[2]};
    plane.along_column = {(*cosines)[3], (*cosines)[4], (*cosines)[5]};
    if (std::abs(glm::length(glm::cross(plane.along_row, plane.along_column)) - 1) > unit_area_tolerance) {
      refuse("its ImageOrientationPatient, {}, is not two unit vectors at right angles",
             in_quotes(file.text(orientation, frame)));
    }
  }
  return plane;
}

/// Returns the numbers of one entry of Siemens's private header, or none if it has fewer than `count`. After
/// the entry's name and five fields, each number has a length.
std::vector<double> siemens_numbers(const DicomFile& file, std::string_view name, size_t count) {
  constexpr size_t entry_size = 84;
  constexpr size_t item_size = 16;
  const std::string_view header = file.raw_value(siemens_image_header);
  std::vector<double> numbers;
  const size_t entry = header.find(std::string(name) + '\0');
  for (size_t place = entry + entry_size;
       entry != std::string_view::npos && numbers.size() < count && place + item_size < header.size();) {
    const size_t length = load_number<uint32_t>(header.substr(place + 4), std::endian::little);
    const std::string_view text = header.substr(place + item_size, length);
    const std::optional<double> number = to_number<double>(trimmed(text.substr(0, text.find('\0'))));
    if (!number || !std::isfinite(*number)) break;
    numbers.push_back(*number);
    place += item_size + (length + 3) / 4 * 4;
  }
  if (numbers.size() < count) numbers.clear();
  return numbers;
}

std::vector<double> mosaic_normal(const DicomFile& file) {
  return siemens_numbers(file, "SliceNormalVector", 3);
}

/// Cuts the frame into `count` tiles, row after row, which have no positions yet. Siemens pads its sheet to a
/// square, and United Imaging leaves out the rows that are empty.
DicomSlices cut_tiles(const DicomFile& file, double count, bool is_square, SliceShape& shape) {
  if (count < 1 || count > max_tiles || count != std::floor(count))
    refuse("it is a sheet of {} slices, and their number must be from 1 to {}", count, max_tiles);
  DicomSlices tiles(static_cast<size_t>(count), {&file});
  const auto across = static_cast<uint64_t>(std::ceil(std::sqrt(count)));
  const uint64_t down = is_square ? across : (tiles.size() + across - 1) / across;
  if (shape.width % across != 0 || shape.height % down != 0)
    refuse("its {} slices, in {} rows of {}, do not suit a frame of {}", count, down, across, shape.text());
  shape.width /= across;
  shape.height /= down;
  for (size_t i = 0; i < tiles.size(); ++i) {
    tiles[i].left = i % across * shape.width;
    tiles[i].top = i / across * shape.height;
  }
  return tiles;
}

/// A mosaic's position is that of a slice as large as the whole, with the same centre as the first tile.
DicomSeries split_mosaic(const DicomFile& file, const SliceShape& frame) {
  std::vector<double> count = siemens_numbers(file, "NumberOfImagesInMosaic", 1);
  if (count.empty()) count = file.numbers(siemens_mosaic_count);
  if (count.empty()) {
    throw BadData(
        "it is a mosaic that does not say how many slices it holds, as when it was anonymised or comes from "
        "Siemens XA; export it from the scanner as enhanced or classic DICOM");
  }
  DicomPlane plane = plane_of(file, 0, frame);
  const std::optional<glm::dvec3> corner = position_of(file, 0);
  if (!corner || !plane.spacing) refuse("its mosaic of {} slices has no position or spacing", count[0]);
  DicomSlices tiles = cut_tiles(file, count[0], true, plane.shape);
  const glm::dvec2 margin =
      glm::dvec2(frame.width - plane.shape.width, frame.height - plane.shape.height) / 2.0 * *plane.spacing;
  const glm::dvec3 first = *corner + plane.along_row * margin.x + plane.along_column * margin.y;
  const std::vector<double> normal = mosaic_normal(file);
  const bool is_reversed =
      !normal.empty() && glm::dot(plane.normal(), glm::dvec3(normal[0], normal[1], normal[2])) < 0;
  const glm::dvec3 step = plane.normal() * (is_reversed ? -1.0 : 1.0) * stated_slice_step(file);
  for (size_t i = 0; i < tiles.size(); ++i) tiles[i].position = first + step * static_cast<double>(i);
  return {plane, std::move(tiles)};
}

/// United Imaging gives each tile a position, and may give it the orientation too.
DicomSeries split_grid(const DicomFile& file, const SliceShape& frame) {
  const double count = file.number(uih_tile_count, static_cast<double>(file.tiles.size()));
  if (file.tiles.empty() || count > static_cast<double>(file.tiles.size())) {
    throw BadData(
        "it is a grid of slices from United Imaging that lacks their positions, as when its private elements "
        "were removed; export it from the scanner with a file for each slice");
  }
  DicomPlane plane = plane_of(file, 0, frame);
  const DicomPlane own = plane_of({.attributes = file.tiles[0]}, 0, frame);
  if (own.is_oriented) plane = {frame, plane.spacing, true, own.along_row, own.along_column};
  DicomSlices tiles = cut_tiles(file, count, false, plane.shape);
  for (size_t i = 0; i < tiles.size(); ++i) {
    tiles[i].position = position_of({.attributes = file.tiles[i]}, 0);
    if (!tiles[i].position) refuse("slice {} of its grid has no position", i + 1);
  }
  return {plane, std::move(tiles)};
}

/// Returns how far each frame that has no position of its own lies along the normal from the file's position,
/// or nothing if the file does not say.
std::vector<double> frame_heights(const DicomFile& file, size_t frames) {
  std::vector<double> heights = file.numbers(frame_offsets);
  if (!heights.empty()) {
    if (heights.size() < frames) refuse("it has {} frames, and offsets for {}", frames, heights.size());
    const double first = heights.front();
    for (double& height : heights) height -= first;
    return heights;
  }
  const double step = frames == 1 ? 0 : stated_slice_step(file);
  if (step == 0) return {};
  // Gated nuclear medicine repeats its slices, which it counts from 1, for each phase of the heart.
  const std::vector<double> slices = file.numbers(slice_vector);
  for (size_t frame = 0; frame < frames; ++frame)
    heights.push_back(step * (slices.size() == frames ? slices[frame] - 1 : static_cast<double>(frame)));
  return heights;
}

}  // namespace

int64_t DicomSlice::ordinal(DicomTag tag) const { return to_number<int64_t>(text(tag)).value_or(0); }

bool is_alike(const DicomPlane& a, const DicomPlane& b) {
  const glm::dvec2 spacing = a.spacing.value_or(glm::dvec2(1));
  return a.shape == b.shape &&
         glm::distance(spacing, b.spacing.value_or(glm::dvec2(1))) <=
             plane_tolerance * glm::length(spacing) &&
         glm::distance(a.along_row, b.along_row) < plane_tolerance &&
         glm::distance(a.along_column, b.along_column) < plane_tolerance;
}

std::vector<DicomSeries> slices_of_dicom_file(const DicomFile& file) {
  const DicomImage image = describe_dicom_image(file);
  if (image.frames == 1 && is_tiled(file))
    return {file.is_mosaic() ? split_mosaic(file, image.shape) : split_grid(file, image.shape)};
  const std::vector<double> heights = frame_heights(file, image.frames);
  // Nuclear medicine may leave its position empty, and still says which way its slices run.
  const bool is_numbered = !heights.empty() && !file.text(slice_vector).empty();
  std::vector<DicomSeries> frames;
  for (size_t frame = 0; frame < image.frames; ++frame) {
    const DicomPlane plane = plane_of(file, frame, image.shape);
    DicomSlice slice{.file = &file, .frame = frame, .position = position_of(file, frame)};
    if (is_numbered && !slice.position) slice.position = glm::dvec3(0);
    const bool has_own_position = frame < file.frames.size() && file.frames[frame].contains(position);
    if (slice.position && image.frames > 1 && !has_own_position) {
      slice.position =
          heights.empty() ? std::nullopt : std::optional(*slice.position + plane.normal() * heights[frame]);
    }
    frames.push_back({plane, {slice}});
  }
  return frames;
}

bool is_tiled(const DicomFile& file) {
  return file.is_mosaic() || file.tiles.size() > 1 ||
         file.text(image_type).find("VFRAME") != std::string_view::npos;
}

double stated_slice_step(const DicomFile& file) {
  return file.number(slice_spacing, file.number(slice_thickness, 0));
}

void warn_of_guessed_positions(const DicomSlices& slices, std::vector<std::string>& warnings) {
  const DicomFile& file = *slices[0].file;
  if (file.is_mosaic() && mosaic_normal(file).empty()) {
    warnings.emplace_back(
        "its mosaic has lost the Siemens header that says which way its slices run, so the volume may be "
        "mirrored");
  }
  if (!slices[0].text(philips_private_position).empty()) {
    warnings.emplace_back(
        "it has only Philips's private positions, which may be half a voxel from the true ones");
  }
}

}  // namespace isolens
