#include "io/formats/dicom/segmentation.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ranges>

#include "base/os/large_memory.h"
#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/stored_array.h"
#include "io/decode/text.h"
#include "io/formats/dicom/parse/character_set.h"
#include "io/formats/dicom/pixels.h"
#include "io/formats/dicom/series/sparse_stack.h"
#include "kernels/shared/shade/pixel.h"

namespace isolens {
namespace {

using enum DicomTag;

/// DICOM scales each of L, a and b to 16 bits. The white is D65, as in the programs that write these files.
std::optional<Colour> colour_from_lab(const std::vector<double>& stored) {
  if (stored.size() != 3) return std::nullopt;
  const double y = (stored[0] / UINT16_MAX * 100 + 16) / 116;
  const auto opponent = [](double value) { return value / UINT16_MAX * 255 - 128; };
  const auto cubed = [](double root) {
    constexpr double knee = 6.0 / 29;
    return root > knee ? root * root * root : 3 * knee * knee * (root - 4.0 / 29);
  };
  const glm::dvec3 xyz(0.95047 * cubed(y + opponent(stored[1]) / 500), cubed(y),
                       1.08883 * cubed(y - opponent(stored[2]) / 200));
  const auto part = [&](const glm::dvec3& weights) {
    return kernels::encode_srgb(static_cast<float>(glm::dot(weights, xyz)));
  };
  return Colour{part({3.2406, -1.5372, -0.4986}), part({-0.9689, 1.8758, 0.0415}),
                part({0.0557, -0.2040, 1.0570})};
}

uint16_t segment_number_in(const DicomFile& file, DicomTag tag, size_t frame, double usual = -1) {
  const double number = file.number(tag, usual, frame);
  if (number < 0 || number > UINT16_MAX)
    refuse("a segment or a frame has no segment number from 0 to {}", UINT16_MAX);
  return static_cast<uint16_t>(number);
}

std::map<uint16_t, LabelLook> described_segments(const DicomFile& file) {
  std::map<uint16_t, LabelLook> segments;
  // The standard allows 64 characters, of up to four bytes each.
  constexpr size_t longest_name = 256;
  for (const DicomAttributes& attributes : file.segments) {
    const DicomFile item{.attributes = attributes};
    segments[segment_number_in(item, segment_number, 0)] = {
        printable(dicom_text_as_utf8(item.text(segment_label), file.text(character_set)), longest_name),
        colour_from_lab(item.numbers(segment_colour))};
  }
  return segments;
}

/// The frames of a segment are united plane by plane, which is right only for one whole segmentation.
void warn_of_misread_frames(const DicomFile& file, const SparseStack& stack,
                            std::vector<std::string>& warnings) {
  if (!file.text(concatenation_uid).empty())
    warnings.emplace_back("it is one part of a concatenation, and the other parts are not read");
  const size_t frames = stack.planes.size();
  const auto is_later = [&](size_t frame) {
    return file.number(temporal_index, 1, frame) != file.number(temporal_index, 1);
  };
  if (std::ranges::any_of(std::views::iota(size_t{0}, frames), is_later))
    warnings.emplace_back("its frames are of several times, whose segments are shown together");
  const uint64_t area = stack.shape.width * stack.shape.height;
  const uint64_t even_bytes = (area * frames + 15) / 16 * 2;
  if (file.number(bits_allocated, 0) == 1 && area % 8 != 0 && file.pixels.front().size > even_bytes)
    warnings.emplace_back(
        "it has more bytes than its bits need; if its writer padded the frames, they are shifted");
}

/// A run of neighbouring voxels with the same stored value. A segment fills little of its frames, so runs
/// save memory.
struct VoxelRun {
  size_t first;
  uint32_t count;
  uint16_t value;
};

using SegmentRuns = std::map<uint16_t, std::vector<VoxelRun>>;

/// Finds the voxels whose stored value is at least `least`.
SegmentRuns read_runs(const DicomFile& file, const SparseStack& stack, double least, Progress& progress) {
  const bool is_label_map = file.text(segmentation_type) == "LABELMAP";
  const double padding = is_label_map ? file.number(padding_value, 0) : 0;
  DicomFrameReader reader(file, progress);
  const SliceShape& shape = reader.shape();
  if (shape.channels > 1 || shape.element.size > 2)
    refuse("its pixels, {}, are not those of a segmentation", shape.text());
  const size_t area = shape.width * shape.height;
  std::vector<std::byte> bytes(shape.size());
  std::vector<uint16_t> values(area);
  SegmentRuns runs;
  for (size_t frame = 0; frame < stack.planes.size(); ++frame) {
    progress.check();
    reader.read(frame, bytes.data());
    if (shape.element.size == 2) {
      std::memcpy(values.data(), bytes.data(), bytes.size());
    } else {
      std::ranges::transform(bytes, values.begin(),
                             [](std::byte value) { return std::to_integer<uint16_t>(value); });
    }
    const uint16_t own =
        is_label_map ? 0
                     : segment_number_in(file, referenced_segment, frame, file.segments.size() > 1 ? -1 : 1);
    for (size_t first = 0, end = 1; first < area; first = end++) {
      while (end < area && values[end] == values[first]) ++end;
      if (values[first] < least || values[first] == padding) continue;
      runs[is_label_map ? values[first] : own].push_back(
          {stack.planes[frame] * area + first, static_cast<uint32_t>(end - first), values[first]});
    }
  }
  return runs;
}

/// Puts each segment in the first layer that has room for all of it, and returns the number of layers.
int choose_layers(const SegmentRuns& runs, size_t voxels, std::map<uint16_t, int>& layer_of) {
  std::vector<std::vector<bool>> taken;
  for (const auto& [number, own] : runs) {
    auto layer = std::ranges::find_if(taken, [&](const std::vector<bool>& is_taken) {
      return std::ranges::none_of(own, [&](const VoxelRun& run) {
        const auto first = is_taken.begin() + static_cast<ptrdiff_t>(run.first);
        return std::find(first, first + run.count, true) != first + run.count;
      });
    });
    if (layer == taken.end()) {
      require_memory((taken.size() + 1) * voxels);
      layer = taken.emplace(taken.end(), voxels);
    }
    for (const VoxelRun& run : own)
      std::fill_n(layer->begin() + static_cast<ptrdiff_t>(run.first), run.count, true);
    layer_of[number] = static_cast<int>(layer - taken.begin());
  }
  return std::max(static_cast<int>(taken.size()), 1);
}

}  // namespace

bool is_dicom_segmentation(const DicomFile& file) { return !file.text(segmentation_type).empty(); }

Volume read_dicom_segmentation(const DicomFile& file, ReadRequest& request, Progress& progress) {
  Volume volume;
  const std::string_view type = file.text(segmentation_type);
  if (!is_one_of(type, "BINARY FRACTIONAL LABELMAP"))
    refuse("its SegmentationType, {}, is not supported", in_quotes(type));
  const SparseStack stack = stack_sparse_frames(file, volume.warnings);
  warn_of_misread_frames(file, stack, volume.warnings);
  const std::map<uint16_t, LabelLook> described = described_segments(file);
  // A lone segment keeps its fractions, because they give a finer surface than labels, and because release
  // 0.1 read such files that way.
  const bool keeps_fractions = type == "FRACTIONAL" && request.take("values").value_or(
                                                           described.size() > 1 ? "labels" : "") != "labels";
  const double least = type == "FRACTIONAL" && !keeps_fractions ? file.number(greatest_fraction, 255) / 2 : 1;
  const SegmentRuns runs = read_runs(file, stack, std::max(least, 1.0), progress);

  const bool is_wide =
      file.number(bits_allocated, 0) > 8 || (!runs.empty() && runs.rbegin()->first > UINT8_MAX);
  StoredArray array{.element = {ElementType::Kind::unsigned_integer, is_wide ? 2U : 1U},
                    .sizes = {stack.shape.width, stack.shape.height, stack.depth, 1}};
  const size_t voxels = checked_size(array) / array.element.size;
  std::map<uint16_t, int> layer_of;
  if (keeps_fractions) {
    for (const auto& [number, own] : runs) layer_of.emplace(number, static_cast<int>(layer_of.size()));
  }
  array.sizes[3] = keeps_fractions ? std::max<size_t>(runs.size(), 1) : choose_layers(runs, voxels, layer_of);
  const size_t size = checked_size(array);
  require_memory(size);
  auto bytes = os::allocate_large(size);
  std::memset(bytes.get(), 0, size);
  for (const auto& [number, own] : runs) {
    for (const VoxelRun& run : own) {
      const size_t first = layer_of[number] * voxels + run.first;
      const uint16_t value = keeps_fractions ? run.value : number;
      if (is_wide) {
        std::fill_n(reinterpret_cast<uint16_t*>(bytes.get()) + first, run.count, value);
      } else {
        std::memset(&bytes[first], value, run.count);
      }
    }
    const auto look = described.find(number);
    volume.segments[{layer_of[number], number}] = look == described.end() ? LabelLook() : look->second;
  }
  adopt_array(array, std::move(bytes), volume, progress);
  place_volume(volume, stack.index_to_world);
  request.note_file(file.path);
  volume.format = "DICOM";
  volume.is_lps = true;
  volume.units = "mm";
  volume.quantity = keeps_fractions ? Quantity::intensities : Quantity::labels;
  volume.has_label_layers = !keeps_fractions && volume.frames > 1;
  return volume;
}

}  // namespace isolens
