#include "io/formats/dicom/series/series.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "io/decode/text.h"
#include "io/formats/dicom/parse/parser.h"
#include "io/formats/dicom/pixels.h"
#include "io/formats/dicom/series/continuation.h"

namespace isolens {
namespace {

using enum DicomTag;

/// Each slice is compared with every plane of its series, so their number is bounded.
constexpr size_t max_planes_in_series = 4096;

/// The files that share a series UID.
struct Group {
  std::vector<DicomSeries> stacks;
  /// These are the first file that could not be read, and the reason.
  const DicomFile* damaged = nullptr;
  std::string damage;

  void add(const DicomSeries& part) {
    auto stack = std::ranges::find_if(
        stacks, [&](const DicomSeries& other) { return is_alike(other.plane, part.plane); });
    if (stack == stacks.end()) stack = stacks.insert(stack, {part.plane});
    if (stacks.size() > max_planes_in_series)
      refuse("its slices lie in more than {} unlike planes", max_planes_in_series);
    stack->slices.insert(stack->slices.end(), part.slices.begin(), part.slices.end());
  }
};

using Groups = std::map<std::string_view, Group>;

/// Tells a slice that has lost its pixels from an object that never had any, such as a report or the raw data
/// and exam cards that Philips files under the UID of their series.
bool should_have_pixels(const DicomFile& file, const std::set<std::string_view>& classes_with_pixels) {
  if (file.is_index()) return false;
  const bool describes_pixels = !file.text(bits_allocated).empty();
  if (!describes_pixels && file.damage.empty() && file.last_tag > static_cast<uint32_t>(bits_allocated))
    return false;
  // Private objects may describe pixels that they never had, so that counts only where there is no image.
  if (describes_pixels && classes_with_pixels.empty()) return true;
  const std::string_view kind = file.object_class();
  return kind.empty() || is_dicom_image_class(kind) || classes_with_pixels.contains(kind);
}

/// A damaged file spoils only its own series.
Groups group_files(const DicomFiles& files) {
  std::set<std::string_view> classes_with_pixels;
  for (const DicomFile& file : files.all) {
    if (!file.pixels.empty()) classes_with_pixels.insert(file.object_class());
  }
  Groups groups;
  for (const DicomFile& file : files.all) {
    if (file.pixels.empty() && !should_have_pixels(file, classes_with_pixels)) continue;
    Group& group = groups[file.text(series_uid)];
    try {
      if (!file.damage.empty()) throw BadData(file.damage);
      if (file.pixels.empty()) throw BadData("it has no pixels: it is truncated, or is no image");
      // A segmentation is left out, since its many frames would outnumber the slices of the scan beside it.
      if (describe_dicom_image(file).has_single_bits)
        throw BadData("it is a segmentation, which opens by its own name");
      for (const DicomSeries& part : slices_of_dicom_file(file)) group.add(part);
    } catch (const BadData& error) {
      if (group.damaged != nullptr) continue;
      group.damaged = &file;
      const std::string name =
          files.is_below(&file)
              ? in_quotes((file.path.parent_path().filename() / file.path.filename()).string())
              : shown_name(file);
      group.damage = files.all.size() == 1 ? error.what() : fmt::format("{}: {}", name, error.what());
    }
  }
  return groups;
}

size_t count_in_folder(const DicomSeries& stack, const DicomFiles& files) {
  return std::ranges::count_if(stack.slices,
                               [&](const DicomSlice& slice) { return !files.is_below(slice.file); });
}

/// People keep copies and other scans in subfolders, and those must not change a stack in the opened folder.
void separate_subfolders(Group& group, const DicomFiles& files) {
  std::vector<DicomSeries> apart;
  for (DicomSeries& stack : group.stacks) {
    if (const size_t in_folder = count_in_folder(stack, files); in_folder > 1)
      std::ranges::move(set_apart_subfolders(stack, in_folder), std::back_inserter(apart));
  }
  std::ranges::move(apart, std::back_inserter(group.stacks));
}

struct Candidate {
  Group* group;
  DicomSeries* stack;
  /// This is true if none of its slices lies directly in the folder that was opened.
  bool is_below;

  const DicomSlice& first() const { return stack->slices.front(); }
};

/// A number that several series share gets a suffix. Series in subfolders never change the names of those in
/// the folder itself, because saved scenes refer to those names.
Alternatives describe(const std::vector<Candidate>& candidates) {
  std::map<std::string_view, int> everywhere;
  std::map<std::string_view, int> in_folder;
  std::map<std::string_view, int> seen;
  for (const Candidate& candidate : candidates) {
    ++everywhere[candidate.first().text(series_number)];
    if (!candidate.is_below) ++in_folder[candidate.first().text(series_number)];
  }
  Alternatives alternatives;
  for (const Candidate& candidate : candidates) {
    const DicomFile& file = *candidate.first().file;
    const std::string_view number = file.text(series_number);
    const std::string title =
        printable(trimmed(fmt::format("{} {}", file.text(modality), file.utf8_text(series_description))));
    const std::string value(number.empty() ? "0" : number);
    const int suffix = ++seen[number];
    const bool is_alone = (candidate.is_below ? everywhere : in_folder)[number] == 1;
    const auto& [plane, slices] = *candidate.stack;
    alternatives.push_back({is_alone ? value : fmt::format("{}.{}", value, suffix),
                            fmt::format("{}{}{} image(s) of {}x{}", title, title.empty() ? "" : ", ",
                                        slices.size(), plane.shape.width, plane.shape.height)});
  }
  return alternatives;
}

/// A file that is cut off before it names its series most likely belongs to the only one beside it.
bool is_alone_beside(const DicomFile& file, const std::vector<Candidate>& candidates,
                     const Candidate& chosen) {
  const std::filesystem::path folder = file.path.parent_path();
  const auto is_beside_it = [&](const Candidate& candidate) {
    return std::ranges::any_of(candidate.stack->slices, [&](const DicomSlice& slice) {
      return slice.file->path.parent_path() == folder;
    });
  };
  return is_beside_it(chosen) && std::ranges::count_if(candidates, is_beside_it) == 1;
}

/// Damage spoils the series that it belongs to, unless it lies below a folder that has a stack of its own.
void report_damage(const Groups& groups, const std::vector<Candidate>& candidates, const Candidate& chosen,
                   const DicomFiles& files, std::vector<std::string>& warnings) {
  const bool is_in_folder = count_in_folder(*chosen.stack, files) > 1;
  for (const auto& [uid, group] : groups) {
    const bool is_own = &group == chosen.group;
    if (group.damaged == nullptr || (!is_own && !uid.empty())) continue;
    const bool belongs = is_own || is_alone_beside(*group.damaged, candidates, chosen);
    if (belongs && !(is_in_folder && files.is_below(group.damaged))) throw BadData(group.damage);
    warnings.push_back("a file that may belong to the series was left out: " + group.damage);
  }
}

}  // namespace

DicomSeries choose_dicom_series(const DicomFiles& files, ReadRequest& request,
                                std::vector<std::string>& warnings) {
  const DicomFile* const named = files.named_file();
  Groups groups = group_files(files);
  std::vector<Candidate> candidates;
  for (auto& [uid, group] : groups) {
    separate_subfolders(group, files);
    for (DicomSeries& stack : group.stacks)
      candidates.push_back({&group, &stack, files.is_below(stack.slices.front().file)});
  }
  if (named != nullptr && !request.has("series")) {
    const Group& own = groups.at(named->text(series_uid));
    if (own.damaged != nullptr && !files.is_below(own.damaged)) throw BadData(own.damage);
  }
  if (candidates.empty())
    throw BadData(groups.empty() ? "it holds no DICOM image" : groups.begin()->second.damage);
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
    return std::pair(candidate.first().ordinal(series_number), candidate.is_below);
  });
  const auto usual = std::ranges::max_element(candidates, {}, [&](const Candidate& candidate) {
    const DicomSlices& slices = candidate.stack->slices;
    return std::tuple(std::ranges::find(slices, named, &DicomSlice::file) != slices.end(),
                      !candidate.is_below && slices.size() > 1, slices.size());
  });
  const auto index = static_cast<size_t>(usual - candidates.begin());
  const bool is_meant = named != nullptr && usual->group->stacks.size() == 1;
  const Candidate& chosen = candidates[is_meant ? request.choose("series", describe(candidates), index)
                                                : request.choose_or_warn("series", describe(candidates),
                                                                         index, "series", warnings)];
  report_damage(groups, candidates, chosen, files, warnings);
  return std::move(*chosen.stack);
}

}  // namespace isolens
