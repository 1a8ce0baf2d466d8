#include "io/formats/dicom/series/series.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "io/decode/text.h"
#include "io/formats/dicom/parse/parser.h"

namespace isolens {
namespace {

using enum DicomTag;

/// Each slice is compared with every plane of its series, so their number is bounded.
constexpr size_t max_planes_in_series = 4096;
/// Directions and spacings are text, whose last digits may differ from slice to slice by this share.
constexpr double plane_tolerance = 1e-3;

bool is_alike(const DicomPlane& a, const DicomPlane& b) {
  const glm::dvec2 spacing = a.spacing.value_or(glm::dvec2(1));
  return a.shape == b.shape &&
         glm::distance(spacing, b.spacing.value_or(glm::dvec2(1))) <=
             plane_tolerance * glm::length(spacing) &&
         glm::distance(a.along_row, b.along_row) < plane_tolerance &&
         glm::distance(a.along_column, b.along_column) < plane_tolerance;
}

/// The files that share a series UID.
struct Group {
  std::vector<DicomSeries> stacks;
  /// The first file that could not be read, and the reason.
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
  if (!file.text(bits_allocated).empty()) return true;
  if (file.damage.empty() && file.last_tag > static_cast<uint32_t>(bits_allocated)) return false;
  const std::string_view kind = file.object_class();
  return kind.empty() || is_dicom_image_class(kind) || classes_with_pixels.contains(kind);
}

/// A damaged file spoils only its own series.
Groups group_files(const std::vector<DicomFile>& files) {
  std::set<std::string_view> classes_with_pixels;
  for (const DicomFile& file : files) {
    if (!file.pixels.empty()) classes_with_pixels.insert(file.object_class());
  }
  Groups groups;
  for (const DicomFile& file : files) {
    if (file.pixels.empty() && !should_have_pixels(file, classes_with_pixels)) continue;
    Group& group = groups[file.text(series_uid)];
    try {
      if (!file.damage.empty()) throw BadData(file.damage);
      if (file.pixels.empty()) throw BadData("it has no pixels: it is truncated, or is no image");
      for (const DicomSeries& part : slices_of_dicom_file(file)) group.add(part);
    } catch (const BadData& error) {
      if (group.damaged != nullptr) continue;
      group.damaged = &file;
      group.damage = files.size() == 1 ? error.what() : fmt::format("{}: {}", shown_name(file), error.what());
    }
  }
  return groups;
}

struct Candidate {
  Group* group;
  DicomSeries* stack;
  /// It has no slice in the folder that was opened.
  bool is_below;

  const DicomSlice& first() const { return stack->slices.front(); }
};

/// A number that several series share gets a suffix. Series below the folder do not change the names of those
/// in it, which scenes have stored.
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
void report_nameless_damage(const Group& nameless, const std::vector<Candidate>& candidates,
                            const Candidate& chosen, std::vector<std::string>& warnings) {
  const std::filesystem::path folder = nameless.damaged->path.parent_path();
  const auto is_beside_it = [&](const Candidate& candidate) {
    return std::ranges::any_of(candidate.stack->slices, [&](const DicomSlice& slice) {
      return slice.file->path.parent_path() == folder;
    });
  };
  if (is_beside_it(chosen) && std::ranges::count_if(candidates, is_beside_it) == 1)
    throw BadData(nameless.damage);
  warnings.push_back("a file that may belong to the series was left out: " + nameless.damage);
}

}  // namespace

DicomSeries choose_dicom_series(const DicomFiles& files, ReadRequest& request,
                                std::vector<std::string>& warnings) {
  const DicomFile* const named = files.named_file();
  Groups groups = group_files(files.all);
  std::vector<Candidate> candidates;
  for (auto& [uid, group] : groups) {
    for (DicomSeries& stack : group.stacks)
      candidates.push_back({&group, &stack, stack.slices.front().file >= files.all.data() + files.in_folder});
  }
  if (named != nullptr && !request.has("series")) {
    const Group& own = groups.at(named->text(series_uid));
    if (own.damaged != nullptr) throw BadData(own.damage);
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
  if (chosen.group->damaged != nullptr) throw BadData(chosen.group->damage);
  if (const auto nameless = groups.find(""); nameless != groups.end() && nameless->second.damaged != nullptr)
    report_nameless_damage(nameless->second, candidates, chosen, warnings);
  return std::move(*chosen.stack);
}

}  // namespace isolens
