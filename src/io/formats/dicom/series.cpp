#include "io/formats/dicom/series.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <map>
#include <tuple>

#include "io/decode/byte_order.h"
#include "io/decode/text.h"
#include "io/formats/dicom/pixels.h"

namespace isolens {
namespace {

using enum DicomTag;

constexpr std::string_view directory_class = "1.2.840.10008.1.3.10";
constexpr size_t max_planes_in_series = 4096;

/// Nothing unless the attribute is there.
std::optional<std::vector<double>> exact_numbers(const DicomFile& file, DicomTag tag, size_t frame,
                                                 std::string_view name, size_t count) {
  std::vector<double> values = file.numbers(tag, frame);
  if (values.empty()) return std::nullopt;
  const bool is_huge = std::ranges::any_of(values, [](double value) { return std::abs(value) > 1e12; });
  if (values.size() != count || is_huge)
    refuse("its {}, {}, must be {} numbers", name, in_quotes(file.text(tag, frame)), count);
  return values;
}

DicomPlane plane_of(const DicomFile& file, size_t frame, const SliceShape& shape) {
  DicomPlane plane{shape};
  if (const auto spacing = exact_numbers(file, pixel_spacing, frame, "PixelSpacing", 2))
    plane.spacing = {(*spacing)[1], (*spacing)[0]};
  if (const auto cosines = exact_numbers(file, orientation, frame, "ImageOrientationPatient", 6)) {
    plane.is_oriented = true;
    plane.along_row = {(*cosines)[0], (*cosines)[1], (*cosines)[2]};
    plane.along_column = {(*cosines)[3], (*cosines)[4], (*cosines)[5]};
    if (std::abs(glm::length(glm::cross(plane.along_row, plane.along_column)) - 1) > 0.05) {
      refuse("its ImageOrientationPatient, {}, is not two unit vectors at right angles",
             in_quotes(file.text(orientation, frame)));
    }
  }
  return plane;
}

bool is_alike(const DicomPlane& a, const DicomPlane& b) {
  constexpr double tolerance = 1e-3;
  const glm::dvec2 spacing = a.spacing.value_or(glm::dvec2(1));
  return a.shape == b.shape &&
         glm::distance(spacing, b.spacing.value_or(glm::dvec2(1))) <= tolerance * glm::length(spacing) &&
         glm::distance(a.along_row, b.along_row) < tolerance &&
         glm::distance(a.along_column, b.along_column) < tolerance;
}

glm::dvec3 normal_of(const DicomPlane& plane) {
  return glm::normalize(glm::cross(plane.along_row, plane.along_column));
}

double step_of(const DicomFile& file) { return file.number(slice_spacing, file.number(slice_thickness, 0)); }

/// The numbers of one entry of Siemens's private header: after its name and five fields, each has a length.
std::vector<double> siemens_numbers(std::string_view header, std::string_view name, size_t count) {
  constexpr size_t entry_size = 84;
  constexpr size_t item_size = 16;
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
  if (numbers.size() < count) refuse("it is a mosaic, but its Siemens header has no {}", name);
  return numbers;
}

/// A mosaic's position is that of a slice as large as the whole, with the same centre as the first tile.
std::vector<DicomSlice> split_mosaic(const DicomSlice& whole, DicomPlane& plane) {
  const std::string_view header = whole.file->raw_value(siemens_image_header);
  const double count = siemens_numbers(header, "NumberOfImagesInMosaic", 1)[0];
  const std::vector<double> normal = siemens_numbers(header, "SliceNormalVector", 3);
  const auto across = static_cast<uint64_t>(std::ceil(std::sqrt(std::clamp(count, 1.0, 65536.0))));
  const SliceShape frame = plane.shape;
  if (count < 1 || count > 65536 || frame.width % across != 0 || frame.height % across != 0 ||
      !whole.position || !plane.spacing) {
    refuse("its mosaic of {} slices has no position or spacing, or does not suit {}", count, frame.text());
  }
  plane.shape.width /= across;
  plane.shape.height /= across;
  const glm::dvec2 margin =
      glm::dvec2(frame.width - plane.shape.width, frame.height - plane.shape.height) / 2.0 * *plane.spacing;
  const glm::dvec3 first = *whole.position + plane.along_row * margin.x + plane.along_column * margin.y;
  const bool is_reversed = glm::dot(normal_of(plane), glm::dvec3(normal[0], normal[1], normal[2])) < 0;
  const glm::dvec3 step = normal_of(plane) * (is_reversed ? -1.0 : 1.0) * step_of(*whole.file);
  std::vector<DicomSlice> tiles(static_cast<size_t>(count), whole);
  for (size_t i = 0; i < tiles.size(); ++i) {
    tiles[i].left = i % across * plane.shape.width;
    tiles[i].top = i / across * plane.shape.height;
    tiles[i].position = first + step * static_cast<double>(i);
  }
  return tiles;
}

/// How far each frame that has no position of its own lies along the normal from the file's position.
/// Empty if the file does not say.
std::vector<double> frame_heights(const DicomFile& file, size_t frames) {
  std::vector<double> heights = file.numbers(frame_offsets);
  if (!heights.empty()) {
    if (heights.size() < frames) refuse("it has {} frames, and offsets for {}", frames, heights.size());
    const double first = heights.front();
    for (double& height : heights) height -= first;
    return heights;
  }
  if (frames == 1 || step_of(file) == 0) return {};
  // Gated nuclear medicine repeats its slices, which it counts from 1, for each phase of the heart.
  const std::vector<double> slices = file.numbers(slice_vector);
  for (size_t frame = 0; frame < frames; ++frame)
    heights.push_back(step_of(file) *
                      (slices.size() == frames ? slices[frame] - 1 : static_cast<double>(frame)));
  return heights;
}

struct Group {
  /// Any file of it.
  const DicomFile* file = nullptr;
  std::vector<DicomSeries> stacks;
  std::string damage;

  void add(const DicomPlane& plane, const std::vector<DicomSlice>& slices) {
    auto stack =
        std::ranges::find_if(stacks, [&](const DicomSeries& other) { return is_alike(other.plane, plane); });
    if (stack == stacks.end()) stack = stacks.insert(stack, {plane});
    if (stacks.size() > max_planes_in_series)
      refuse("its slices lie in more than {} unlike planes", max_planes_in_series);
    stack->slices.insert(stack->slices.end(), slices.begin(), slices.end());
  }

  void add(const DicomFile& image_file) {
    const DicomImage image = describe_dicom_image(image_file);
    const std::vector<double> heights = frame_heights(image_file, image.frames);
    // Nuclear medicine may leave its position empty, and still says which way its slices run.
    const bool is_numbered = !heights.empty() && !image_file.text(slice_vector).empty();
    for (size_t frame = 0; frame < image.frames; ++frame) {
      DicomPlane plane = plane_of(image_file, frame, image.shape);
      DicomSlice slice{&image_file, frame};
      const auto place = exact_numbers(image_file, position, frame, "ImagePositionPatient", 3);
      if (is_numbered) slice.position = glm::dvec3(0);
      if (place) slice.position = {(*place)[0], (*place)[1], (*place)[2]};
      const bool has_own_position =
          frame < image_file.frames.size() && image_file.frames[frame].contains(position);
      if (slice.position && image.frames > 1 && !has_own_position) {
        slice.position = heights.empty() ? std::nullopt
                                         : std::optional(*slice.position + normal_of(plane) * heights[frame]);
      }
      const bool is_mosaic =
          image.frames == 1 && image_file.text(image_type).find("MOSAIC") != std::string_view::npos;
      const std::vector<DicomSlice> slices = is_mosaic ? split_mosaic(slice, plane) : std::vector{slice};
      add(plane, slices);
    }
  }
};

/// By series UID. A damaged file spoils only its own series.
std::map<std::string_view, Group> group_files(const std::vector<DicomFile>& files) {
  std::map<std::string_view, Group> groups;
  for (const DicomFile& file : files) {
    const std::string_view uid = file.text(series_uid);
    // Other objects with no pixels, such as reports and plans, have a series of their own.
    if (file.text(storage_class) == directory_class) continue;
    Group& group = groups[uid];
    if (group.file == nullptr) group.file = &file;
    try {
      if (!file.damage.empty()) throw BadData(file.damage);
      if (file.pixels.empty()) throw BadData("it has no pixels: it is truncated, or is no image");
      group.add(file);
    } catch (const BadData& error) {
      if (group.damage.empty())
        group.damage =
            files.size() == 1 ? error.what() : fmt::format("{}: {}", shown_name(file), error.what());
    }
  }
  return groups;
}

struct Candidate {
  Group* group;
  DicomSeries* stack;
};

Alternatives describe(const std::vector<Candidate>& candidates) {
  std::map<std::string_view, int> totals;
  std::map<std::string_view, int> seen;
  for (const Candidate& candidate : candidates) ++totals[candidate.group->file->text(series_number)];
  Alternatives alternatives;
  for (const auto& [group, stack] : candidates) {
    const std::string_view number = group->file->text(series_number);
    const std::string title = printable(
        trimmed(fmt::format("{} {}", group->file->text(modality), group->file->text(series_description))));
    const std::string value(number.empty() ? "0" : number);
    alternatives.push_back(
        {totals[number] == 1 ? value : fmt::format("{}.{}", value, ++seen[number]),
         fmt::format("{}{}{} image(s) of {}x{}", title, title.empty() ? "" : ", ", stack->slices.size(),
                     stack->plane.shape.width, stack->plane.shape.height)});
  }
  return alternatives;
}

}  // namespace

std::string shown_name(const DicomFile& file) { return in_quotes(file.path.filename().string()); }

DicomSeries choose_dicom_series(const std::vector<DicomFile>& files, const DicomFile* named,
                                ReadRequest& request, std::vector<std::string>& warnings) {
  std::map<std::string_view, Group> groups = group_files(files);
  std::vector<Candidate> candidates;
  for (auto& [uid, group] : groups) {
    for (DicomSeries& stack : group.stacks) candidates.push_back({&group, &stack});
  }
  if (named != nullptr && groups.contains(named->text(series_uid)) && !request.has("series")) {
    const Group& own = groups[named->text(series_uid)];
    if (!own.damage.empty()) throw BadData(own.damage);
  }
  if (candidates.empty())
    throw BadData(groups.empty() ? "it holds no DICOM image" : groups.begin()->second.damage);
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
    return to_number<int64_t>(candidate.group->file->text(series_number)).value_or(0);
  });
  const auto usual = std::ranges::max_element(candidates, {}, [&](const Candidate& candidate) {
    const std::vector<DicomSlice>& slices = candidate.stack->slices;
    return std::tuple(std::ranges::find(slices, named, &DicomSlice::file) != slices.end(), slices.size());
  });
  const auto index = static_cast<size_t>(usual - candidates.begin());
  const bool is_meant = named != nullptr && usual->group->stacks.size() == 1;
  const Candidate& chosen = candidates[is_meant ? request.choose("series", describe(candidates), index)
                                                : request.choose_or_warn("series", describe(candidates),
                                                                         index, "series", warnings)];
  if (!chosen.group->damage.empty()) throw BadData(chosen.group->damage);
  // A file that is cut off before it names its series is most likely one of these slices.
  if (const auto unknown = groups.find(""); unknown != groups.end() && !unknown->second.damage.empty()) {
    if (candidates.size() == 1) throw BadData(unknown->second.damage);
    warnings.push_back("a file that may belong to the series was left out: " + unknown->second.damage);
  }
  return std::move(*chosen.stack);
}

}  // namespace isolens
