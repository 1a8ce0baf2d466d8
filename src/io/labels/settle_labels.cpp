#include "io/labels/settle_labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/bad_data.h"
#include "base/chunks.h"
#include "base/errors.h"
#include "base/os/large_memory.h"
#include "base/url.h"
#include "io/labels/label_table.h"
#include "io/open/file_names.h"
#include "volume/labels/label_guess.h"
#include "volume/labels/label_index.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;

/// Writers that fit labels to the range of an integer type leave each within half a step of its number.
double rounding_of(const Volume& volume) {
  constexpr double of_floats = 1e-3;
  constexpr double greatest = 0.1;
  return is_integer(volume.type) ? std::clamp(0.51 * std::abs(volume.slope), of_floats, greatest) : of_floats;
}

/// This takes a quick look, so that other data pays next to nothing.
bool may_hold_inexact_labels(const Volume& volume, const Progress& progress) {
  const auto is_whole = [](double value) { return value == std::round(value); };
  const auto is_near = [&](double value) {
    return std::abs(value - std::round(value)) <= rounding_of(volume);
  };
  if (volume.is_on_demand() ||
      (is_integer(volume.type) && is_whole(volume.slope) && is_whole(volume.intercept)))
    return false;
  const Statistics range = volume.statistics(0, progress);
  const bool may_be_map = range.min > -0.5 && range.min < 1.5 && range.max > 0.5 && range.max < INT32_MAX;
  if (!may_be_map || !is_near(range.min) || !is_near(range.max)) return false;
  const FrameVoxels frame = volume.load_frame(0, progress);
  const SortedValues values = take_survey(frame.voxels(), range).values;
  return std::ranges::all_of(values, is_near) && !std::ranges::all_of(values, is_whole);
}

void round_labels(Volume& volume, const Progress& progress) {
  constexpr size_t voxels_per_chunk = 1 << 16;
  const size_t count = volume.voxels_per_frame();
  const std::shared_ptr<std::byte[]> bytes = os::allocate_large(count * volume.frames * sizeof(int32_t));
  auto* const labels = reinterpret_cast<int32_t*>(bytes.get());
  const double rounding = rounding_of(volume);
  std::atomic<bool> are_near = true;
  for (int frame = 0; frame < volume.frames && are_near; ++frame) {
    const FrameVoxels held = volume.load_frame(frame, progress);
    for_each_chunk(count, voxels_per_chunk, [&](size_t first, size_t end) {
      std::vector<double> values(end - first);
      read_values(held.voxels(), first, values);
      for (size_t voxel = first; voxel < end; ++voxel) {
        const double value = std::isnan(values[voxel - first]) ? 0 : values[voxel - first];
        const double label = std::clamp<double>(std::round(value), INT32_MIN, INT32_MAX);
        if (std::abs(value - label) > rounding) are_near = false;
        labels[frame * count + voxel] = static_cast<int32_t>(label);
      }
    });
  }
  if (!are_near) return;
  if (volume.quantity != Quantity::labels &&
      guess_labels({labels, ScalarType::i32, volume.grid()}).labels.size() < 2)
    return;
  volume.type = ScalarType::i32;
  volume.slope = 1;
  volume.intercept = 0;
  volume.set_voxels(bytes);
  volume.warnings.emplace_back("its labels are stored a little off whole numbers, and were rounded");
}

/// Of "aal.nii.gz" these are aal.nii.gz.txt, aal.nii.txt, aal.txt and so on.
std::vector<fs::path> tables_beside(const fs::path& file) {
  std::vector<fs::path> tables;
  const fs::path plain = without_gzip_extension(file);
  for (const char* extension : {".txt", ".tsv", ".csv", ".ctbl", ".lut"}) {
    for (fs::path path : {file, plain, fs::path(plain).replace_extension()}) {
      path += extension;
      if (path != file && path_exists(path) && std::ranges::count(tables, path) == 0) tables.push_back(path);
    }
  }
  return tables;
}

/// The first table that names a label names it, and the first that colours it colours it.
void read_tables_beside(Volume& volume) {
  for (const fs::path& path : tables_beside(volume.source)) {
    try {
      const TableAuthor author = author_of_table(path);
      if (author == TableAuthor::surface_measures) continue;
      const LabelLooks table = read_label_table(path);
      // Measuring again replaces the earlier measures.
      if (author == TableAuthor::other) volume.label_table_files.push_back(fs::absolute(path).string());
      for (const auto& [label, look] : table) {
        LabelLook& known = volume.label_table[label];
        if (known.name.empty()) known.name = look.name;
        if (!known.colour) known.colour = look.colour;
      }
    } catch (const BadData& error) {
      volume.warnings.push_back(fmt::format("{} is not used for the labels' names, since {}",
                                            path.filename().string(), error.what()));
    }
  }
  if (volume.frames > 1 || volume.is_large() || volume.label_table.empty()) return;
  const std::shared_ptr<const LabelIndex> index = volume.label_index(0);
  std::erase_if(volume.label_table,
                [&](const auto& entry) { return index->find(entry.first.id) == nullptr; });
}

}  // namespace

bool take_kind_of_values(Volume& volume, ReadRequest& request) {
  const std::optional<std::string> given = request.take("values");
  if (given && given != "labels" && given != "intensities")
    request.reject("values", "it must be labels or intensities");
  if (given == "labels") volume.quantity = Quantity::labels;
  if (given == "intensities") {
    if (volume.quantity == Quantity::unknown || volume.quantity == Quantity::labels)
      volume.quantity = Quantity::intensities;
    volume.has_label_layers = false;
  }
  return given.has_value();
}

void settle_labels(Volume& volume, ReadRequest& request, const Progress& progress) {
  const bool is_given = take_kind_of_values(volume, request);
  if (is_given && volume.quantity != Quantity::labels) return;
  if (!volume.is_sample() && may_hold_inexact_labels(volume, progress)) round_labels(volume, progress);
  if (volume.quantity != Quantity::labels || volume.is_sample()) return;
  try {
    for (int layer = 0; layer < (volume.has_label_layers ? volume.frames : 1); ++layer)
      volume.for_guesses().label_index(layer, progress);
  } catch (const InputError&) {
    if (is_given) throw;
    volume.quantity = Quantity::unknown;
    volume.has_label_layers = false;
    volume.warnings.emplace_back(
        "its header calls it a label map, but not all of its values are whole numbers");
  }
}

void describe_labels(Volume& volume, ReadRequest& request) {
  if (volume.is_sample()) return;
  const bool holds_labels = volume.holds_labels();
  if (request.has("values") || !volume.segments.empty() || volume.own_suggestion(0).is_close_guess) {
    request.offer(
        {"values",
         {{"labels", "labels, which name regions"}, {"intensities", "intensities, which measure something"}},
         holds_labels ? 0U : 1U});
  }
  if (holds_labels && volume.segments.empty() && !volume.source.empty() && !is_url(volume.source))
    read_tables_beside(volume);
}

std::string describe_close_guess(const Volume& volume) {
  if (volume.is_sample() || !volume.own_suggestion(0).is_close_guess) return {};
  return volume.holds_labels()
             ? fmt::format(
                   "{} is taken for a label map; if its values measure something, give --values intensities",
                   volume.name)
             : fmt::format("{} is not taken for a label map; if it is one, give --values labels",
                           volume.name);
}

}  // namespace isolens
