#include "io/formats/dicom/folders.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "base/chunks.h"
#include "io/decode/text.h"
#include "io/formats/dicom/parse/parser.h"
#include "io/open/file_names.h"
#include "io/open/file_order.h"
#include "io/open/formats.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;
using enum DicomTag;
using Paths = std::vector<fs::path>;

/// A slice may lie in a folder such as Downloads. With more files than this below it, only the folders that
/// start or end with its series are read.
constexpr size_t max_files_searched = 5000;

/// The result has an empty path if the file is not DICOM. A file with a DICOM name but no signature still
/// counts as DICOM, since it may have been cut off or damaged.
DicomFile read_header(const fs::path& path, Progress& progress) {
  const auto is_named_so = [&] { return is_one_of(format_extension(path), ".dcm .ima"); };
  try {
    Source source = open_unpacked(path, progress);
    const std::string_view head = source.peek(head_size);
    if (is_dicom(head) || (head.size() < dicom_preamble_size && is_named_so()))
      return parse_dicom_file(source);
  } catch (const BadData& error) {
    if (is_named_so()) return {.path = path, .damage = error.what()};
  }
  return {};
}

/// The first `in_folder` paths lie in the folder that was opened.
DicomFiles read_headers(const Paths& paths, size_t in_folder, Progress& progress) {
  DicomFiles files{std::vector<DicomFile>(paths.size())};
  std::atomic<size_t> done = 0;
  for_each_chunk(paths.size(), 1, [&](size_t i, size_t /*end*/) {
    files.all[i] = read_header(paths[i], progress);
    progress.report(dicom_headers_span.at(++done, paths.size()));
  });
  const auto is_other = [](const DicomFile& file) { return file.path.empty(); };
  files.in_folder = in_folder - std::ranges::count_if(std::span(files.all).first(in_folder), is_other);
  std::erase_if(files.all, is_other);
  return files;
}

/// Returns the files in the folders below this one. If they cannot be listed, the folder's own files may
/// still make a volume.
Paths files_in_subfolders(const fs::path& folder, std::vector<std::string>& warnings) {
  if (folder_names_in(folder).empty()) return {};
  try {
    const fs::path top = ((folder.empty() ? "." : folder) / "").parent_path();
    Paths files = files_below(top);
    std::erase_if(files, [&](const fs::path& file) { return file.parent_path() == top; });
    return files;
  } catch (const BadData& error) {
    warnings.push_back(
        fmt::format("the folders below it were not searched for more slices: {}", error.what()));
    return {};
  }
}

Paths likely_files(const Paths& files, std::string_view series, Progress& progress) {
  if (files.size() <= max_files_searched) return files;
  std::map<fs::path, Paths> folders;
  for (const fs::path& file : files) folders[file.parent_path()].push_back(file);
  Paths likely;
  for (const auto& [folder, own] : folders) {
    if (find_dicom_at_ends(own, series, progress)) likely.insert(likely.end(), own.begin(), own.end());
  }
  return likely;
}

}  // namespace

std::vector<std::string> folder_names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error); !error && entry != fs::end(entry);
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->is_directory(ignored)) names.push_back(entry->path().filename().string());
  }
  std::ranges::sort(names, is_naturally_before);
  return names;
}

std::optional<DicomFile> find_dicom_at_ends(const Paths& files, std::string_view series, Progress& progress) {
  // An index or some objects without pixels may come before and after the images.
  constexpr size_t files_tried = 4;
  for (size_t i = 0; i < files.size(); ++i) {
    if (i >= files_tried && i + files_tried < files.size()) continue;
    DicomFile file = read_header(files[i], progress);
    if (!file.pixels.empty() && file.text(series_uid) == series) return file;
  }
  return std::nullopt;
}

bool is_dicom_directory(const fs::path& path) {
  return lower_case(path.filename().string()).starts_with("dicomdir");
}

bool stands_for_folder(const DicomFile& file) {
  return file.pixels.empty() && (file.is_index() || is_dicom_directory(file.path));
}

DicomFiles find_dicom_among(const Paths& paths, Progress& progress) {
  return read_headers(paths, paths.size(), progress);
}

DicomFiles find_dicom_below(const fs::path& folder, Progress& progress, std::vector<std::string>& warnings) {
  Paths paths = files_in(folder);
  const size_t in_folder = paths.size();
  std::ranges::move(files_in_subfolders(folder, warnings), std::back_inserter(paths));
  return read_headers(paths, in_folder, progress);
}

DicomFiles find_dicom_around(DicomFile slice, Progress& progress, std::vector<std::string>& warnings) {
  const fs::path folder = slice.path.parent_path();
  const std::string series(slice.text(series_uid));
  Paths paths = files_in(folder);
  std::erase_if(paths, [&](const fs::path& path) { return path.filename() == slice.path.filename(); });
  const size_t in_folder = paths.size();
  if (!series.empty())
    std::ranges::move(likely_files(files_in_subfolders(folder, warnings), series, progress),
                      std::back_inserter(paths));
  DicomFiles files = read_headers(paths, in_folder, progress);

  const auto below = files.all.begin() + static_cast<ptrdiff_t>(files.in_folder);
  const auto place =
      std::ranges::lower_bound(files.all.begin(), below, slice.path.filename().string(), is_naturally_before,
                               [](const DicomFile& file) { return file.path.filename().string(); });
  files.named = place - files.all.begin();
  files.all.erase(std::remove_if(below, files.all.end(),
                                 [&](const DicomFile& file) { return file.text(series_uid) != series; }),
                  files.all.end());
  files.all.insert(files.all.begin() + static_cast<ptrdiff_t>(*files.named), std::move(slice));
  ++files.in_folder;
  return files;
}

Paths files_brought_by_dicom(const fs::path& path) {
  Progress progress;
  std::vector<std::string> ignored;
  const DicomFile file = read_header(path, progress);
  if (stands_for_folder(file)) return files_below(path.parent_path());
  const std::string_view series = file.text(series_uid);
  Paths paths = files_in(path.parent_path());
  const Paths below = likely_files(files_in_subfolders(path.parent_path(), ignored), series, progress);
  const DicomFiles others = read_headers(below, 0, progress);
  for (const DicomFile& other : others.all) {
    if (other.text(series_uid) == series) paths.push_back(other.path);
  }
  return paths;
}

}  // namespace isolens
