#include "io/formats/dicom/neighbours.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/dicom/folders.h"
#include "io/formats/dicom/series/continuation.h"
#include "io/open/file_order.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;
using enum DicomTag;
using Paths = std::vector<fs::path>;

/// This many folders on each side are tried whenever a series is opened, so the number must be small.
constexpr size_t first_reach = 4;
/// A series that continues in another folder is followed through at most this many folders and files.
constexpr size_t max_reach = 64;
constexpr size_t max_files_followed = 20'000;

struct FolderSample {
  Paths files;
  Paths folders;
};

/// Lists only the start of a large folder, since it most likely has nothing to do with the series.
FolderSample sample_folder(const fs::path& folder) {
  constexpr size_t max_entries = 2500;
  std::vector<std::string> files;
  std::vector<std::string> folders;
  std::error_code error;
  size_t entries = 0;
  for (fs::directory_iterator entry(folder, error);
       !error && entry != fs::end(entry) && entries++ < max_entries; entry.increment(error)) {
    std::error_code ignored;
    std::string name = entry->path().filename().string();
    if (name.starts_with('.')) continue;
    if (entry->is_regular_file(ignored)) {
      files.push_back(std::move(name));
    } else if (entry->is_directory(ignored)) {
      folders.push_back(std::move(name));
    }
  }
  const auto in_order = [&](std::vector<std::string>& names) {
    std::ranges::sort(names, is_naturally_before);
    Paths paths(names.size());
    std::ranges::transform(names, paths.begin(), [&](const std::string& name) { return folder / name; });
    return paths;
  };
  return {in_order(files), in_order(folders)};
}

/// Returns the folders within `reach` of this one, nearest first. Exports count their folders in decimal or
/// in hexadecimal, so both the natural order and that of the letters are used.
Paths folders_beside(const fs::path& folder, size_t reach) {
  std::vector<std::string> names = folder_names_in(folder.parent_path());
  Paths near;
  const auto add_nearest = [&] {
    const auto own =
        static_cast<size_t>(std::ranges::find(names, folder.filename().string()) - names.begin());
    for (size_t distance = 1; distance <= reach && own < names.size(); ++distance) {
      if (distance <= own) near.push_back(folder.parent_path() / names[own - distance]);
      if (own + distance < names.size()) near.push_back(folder.parent_path() / names[own + distance]);
    }
  };
  add_nearest();
  std::ranges::sort(names);
  add_nearest();
  return near;
}

/// Returns the parent folder and the sibling folders, and then the same one level up. Each comes with its
/// first and last subfolder, since that is where a nested export continues. A folder may be listed more than
/// once.
Paths folders_around(const fs::path& folder, size_t reach) {
  Paths around;
  const auto add_level = [&](const fs::path& own, size_t own_reach) {
    if (!own.has_relative_path()) return;
    around.push_back(own.parent_path());
    std::set<fs::path> seen;
    for (const fs::path& other : folders_beside(own, own_reach)) {
      if (!seen.insert(other).second) continue;
      around.push_back(other);
      if (const Paths below = sample_folder(other).folders; !below.empty())
        around.insert(around.end(), {below.front(), below.back()});
    }
  };
  add_level(folder, reach);
  add_level(folder.parent_path(), 1);
  return around;
}

/// Gathers the slices of a stack's series from other folders.
class SeriesSearch {
 public:
  SeriesSearch(const DicomSeries& stack, Progress& progress)
      : stack_(stack), known_(stack), progress_(progress) {}

  void search(const Paths& folders) {
    for (const fs::path& folder : folders) {
      progress_.check();
      if (is_cut_short() || !tried_.insert(folder).second) continue;
      try {
        read(folder);
      } catch (const BadData&) {
        // A folder that the user did not name may well be closed to them.
        continue;
      }
    }
  }

  bool is_cut_short() const {
    return is_damaged_ || holders.size() >= max_reach || files_read_ > max_files_followed;
  }

  std::list<DicomFiles> files;
  DicomSlices slices;
  /// These are the folders in which the series goes on.
  Paths holders;

 private:
  /// Some anonymisers and converters give every scan the same UID, so other attributes must match too.
  bool is_of_series(const DicomFile& file) const {
    return std::ranges::all_of(
        std::array{series_uid, series_number, modality, series_description},
        [&](DicomTag tag) { return file.text(tag) == stack_.slices[0].file->text(tag); });
  }

  DicomSlices slices_in(const DicomFile& file) const {
    DicomSlices found;
    for (const DicomSeries& part : slices_of_dicom_file(file)) {
      if (is_alike(part.plane, stack_.plane))
        found.insert(found.end(), part.slices.begin(), part.slices.end());
    }
    return found;
  }

  void read(const fs::path& folder) {
    const auto is_copy = [&](const DicomSlices& found) {
      return std::ranges::any_of(found,
                                 [&](const DicomSlice& slice) { return known_.is_repeated_by(slice); });
    };
    const std::optional<DicomFile> sample =
        find_dicom_at_ends(sample_folder(folder).files, stack_.slices[0].text(series_uid), progress_);
    if (!sample || !is_of_series(*sample) || is_copy(slices_in(*sample))) return;
    const Paths paths = files_in(folder);
    files_read_ += paths.size();
    if (is_cut_short()) return holders.push_back(folder);
    DicomSlices found;
    bool has_damage = false;
    for (const DicomFile& file : files.emplace_back(find_dicom_among(paths, progress_)).all) {
      has_damage |= !file.damage.empty() && (file.text(series_uid).empty() || is_of_series(file));
      if (!file.damage.empty() || file.pixels.empty() || !is_of_series(file)) continue;
      try {
        std::ranges::copy(slices_in(file), std::back_inserter(found));
      } catch (const BadData&) {
        has_damage = true;
      }
    }
    if (found.empty() || is_copy(found)) return;
    is_damaged_ = has_damage;
    known_.add(found);
    slices.insert(slices.end(), found.begin(), found.end());
    holders.push_back(folder);
  }

  const DicomSeries& stack_;
  KnownSlices known_;
  Progress& progress_;
  std::set<fs::path> tried_;
  size_t files_read_ = 0;
  bool is_damaged_ = false;
};

}  // namespace

std::list<DicomFiles> follow_dicom_series(const fs::path& folder, DicomSeries& stack, Progress& progress,
                                          std::vector<std::string>& warnings) {
  std::error_code error;
  const fs::path whole = fs::canonical(folder.empty() ? "." : folder, error);
  if (error || stack.slices[0].text(series_uid).empty()) return {};
  SeriesSearch search(stack, progress);
  search.search(folders_around(whole, first_reach));
  if (search.holders.empty()) return {};
  search.search(folders_around(whole, max_reach));
  const std::string place =
      fmt::format("the folder {}{}", in_quotes(search.holders[0].filename().string()),
                  search.holders.size() > 1 ? fmt::format(" and {} more", search.holders.size() - 1) : "");
  if (search.is_cut_short() || !extends_evenly(stack, search.slices)) {
    warnings.push_back(fmt::format(
        "its series goes on in {}, which was not read; open a folder above to read it all", place));
    return {};
  }
  warnings.push_back(fmt::format(
      "its series goes on in {}, from which {} image(s) were added; name the files to read only some", place,
      search.slices.size()));
  stack.slices.insert(stack.slices.end(), search.slices.begin(), search.slices.end());
  return std::move(search.files);
}

}  // namespace isolens
