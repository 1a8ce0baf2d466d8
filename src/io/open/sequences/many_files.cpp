#include "io/open/sequences/many_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/chunks.h"
#include "io/decode/message.h"
#include "io/formats/dicom/dicom.h"
#include "io/formats/nifti/nifti.h"
#include "io/formats/raw.h"
#include "io/formats/unread_formats.h"
#include "io/open/arrays/components.h"
#include "io/open/arrays/data_files.h"
#include "io/open/file_names.h"
#include "io/open/file_order.h"
#include "io/open/formats.h"
#include "io/open/sequences/frame_stack.h"
#include "io/open/sequences/slice_files.h"
#include "io/streams/source.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

Volume read_file(const fs::path& path, ReadRequest& request, Progress& progress) {
  const fs::path opened = request.has("dims") ? path : header_of_pair(path).value_or(path);
  request.stamp(opened);
  Source source(opened, progress);
  const bool is_raw = must_be_raw(source, request);
  // Raw voxels may start with gzip's signature by chance, so there the name must end in .gz or .bz2 too.
  if (!is_raw || has_gzip_extension(path)) source.start_gzip_if_present();
  const Format& format = is_raw ? raw_format() : choose_format(source);
  Volume volume = format.read(source, request);
  if (volume.format.empty()) volume.format = format.name;
  // Where a format does not say that frames are components, the user still may.
  const bool may_be_vector = request.was_taken("axes") && volume.frames == 3;
  if (!request.was_taken("component") && (request.has("component") || may_be_vector)) {
    choose_component(volume, {.count = static_cast<size_t>(volume.frames), .are_channels = false}, request);
  }
  return volume;
}

/// Returns null for a file that is of no format that is read, or cannot be opened.
const Format* format_of(const fs::path& path, Progress& progress) {
  try {
    Source source = open_unpacked(path, progress);
    if (const Format* const format = recognise_format(source.peek(head_size))) return format;
  } catch (const BadData&) {
    progress.check();
  }
  // A damaged slice must be reported, not left out.
  return has_volume_extension(path) || format_extension(path) == ".png" ? format_by_name(path) : nullptr;
}

Volume read_files(const Paths& files, ReadRequest& request, Progress& progress) {
  if (files.size() == 1) return read_file(files[0], request, progress);
  for (const fs::path& file : files) request.note_file(file);
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(),
                         [](const fs::path& file) { return printable(file.filename().string()); });
  const Format* const format = request.has("dims") ? nullptr : format_of(files[0], progress);
  if (format != nullptr && format->read == read_dicom) return read_dicom_files(files, request, progress);
  if (format != nullptr && within(in_quotes(names[0]), [&] { return is_slice_file(files[0], progress); })) {
    Volume volume = read_slice_files(files, request, progress);
    if (const auto gap = find_gap_in_numbers(files)) {
      volume.warnings.push_back(fmt::format("its numbers skip from '{}' to '{}', so slices may be missing",
                                            names[*gap - 1], names[*gap]));
    }
    return volume;
  }
  // The working folder may have changed by the time that a file is read.
  Paths paths(files.size());
  std::ranges::transform(files, paths.begin(), [](const fs::path& file) { return fs::absolute(file); });
  const auto read_step = [paths, names](size_t step, ReadRequest& options, Progress& of_step) {
    return within(in_quotes(names[step]), [&] { return read_file(paths[step], options, of_step); });
  };
  return stack_frames(names, request, progress, read_step);
}

/// For one slice among many, the refusal says how to open them all.
Volume read_lone_file(const fs::path& file, ReadRequest& request, Progress& progress) {
  try {
    return read_file(file, request, progress);
  } catch (const BadData& error) {
    if (!std::string_view(error.what()).starts_with("it is a 2D image") || !is_slice_file(file, progress))
      throw;
    const size_t count = files_numbered_like(file).size();
    if (count == 1) throw;
    refuse("{}; open its folder, or give --sequence all, to stack the {} files numbered like it",
           error.what(), count);
  }
}

/// Returns the files of the commonest format. Data files do not count where there is a header.
Paths files_of_one_format(const Paths& files, Progress& progress) {
  const auto formats = map_chunks(files.size(), 1, [&](size_t i, size_t /*end*/) {
    return header_of_pair(files[i]) ? nullptr : format_of(files[i], progress);
  });
  std::map<const Format*, Paths> by_format;
  for (size_t i = 0; i < files.size(); ++i) {
    if (formats[i] != nullptr) by_format[formats[i]].push_back(files[i]);
  }
  const auto commonest = std::ranges::max_element(by_format, {}, [](const auto& entry) {
    // Exports of DICOM often come with as many previews.
    return std::tuple(entry.first != &raw_format(),
                      entry.second.size() * (entry.first->read == read_dicom ? 2 : 1));
  });
  return commonest == by_format.end() ? Paths() : commonest->second;
}

/// Scanners and discs keep their series some folders down, and may put a viewer's files or a logo at the top.
/// `files` are those of the folder's commonest format.
bool is_dicom_export(const Paths& all, const Paths& files, const Format* format) {
  if (format == nullptr) return false;
  if (format->read == read_dicom) return true;
  const bool is_picture = format->name == "PNG";
  if (is_picture && files.size() == 1) return files_below(files[0].parent_path()).size() > all.size();
  return (is_picture || format == &raw_format()) && std::ranges::any_of(all, is_dicom_directory);
}

}  // namespace

Volume read_folder(const fs::path& folder, ReadRequest& request, Progress& progress) {
  const Paths all = files_in(folder);
  const Paths files = request.has("dims") ? all : files_of_one_format(all, progress);
  const Format* const format = files.empty() ? nullptr : format_of(files[0], progress);
  if (files.empty() || (!request.has("dims") && is_dicom_export(all, files, format))) {
    if (std::optional<Volume> volume = read_dicom_folder(folder, request, progress))
      return std::move(*volume);
    const std::optional<std::string> known = unread_format_of_folder(folder);
    refuse("it is a folder with no DICOM images, slices or volumes that can be read{}",
           known ? ": " + *known : "");
  }

  const std::vector<NumberedFiles> runs = split_into_runs(files);
  Alternatives alternatives;
  for (const NumberedFiles& run : runs)
    alternatives.push_back({run.pattern, fmt::format("{} file(s)", run.files.size())});
  const auto longest =
      std::ranges::max_element(runs, {}, [](const NumberedFiles& run) { return run.files.size(); });
  if (longest->files.size() == 1 && runs.size() > 1) {
    if (within(in_quotes(files[0].filename().string()), [&] { return is_slice_file(files[0], progress); }))
      return read_files(files, request, progress);
    refuse("it is a folder of {} files whose names make no sequence; open one, such as {}", files.size(),
           in_quotes(files[0].filename().string()));
  }
  std::vector<std::string> warnings;
  const size_t chosen = request.choose_or_warn(
      "sequence", alternatives, static_cast<size_t>(longest - runs.begin()), "sequences of files", warnings);
  Volume volume = read_files(runs[chosen].files, request, progress);
  std::ranges::move(warnings, std::back_inserter(volume.warnings));
  return volume;
}

Volume read_file_or_sequence(const fs::path& file, ReadRequest& request, Progress& progress) {
  const std::optional<std::string> list = request.take("sequence");
  if (list && *list != "all") {
    Paths files;
    for (const std::string_view name : split_words(*list, "|")) files.push_back(file.parent_path() / name);
    if (files.empty()) request.reject("sequence", "it must be 'all', or names of files between '|'");
    for (const fs::path& listed : files) {
      if (!path_exists(listed)) refuse("the file {} of its sequence is missing", in_quotes(listed.string()));
    }
    return read_files(files, request, progress);
  }
  Volume volume = list && path_exists(file) ? read_files(files_numbered_like(file), request, progress)
                                            : read_lone_file(file, request, progress);
  // A series of DICOM is already whole.
  const size_t count = volume.format == "DICOM" ? 1 : files_numbered_like(file).size();
  if (count > 1) {
    request.offer({"sequence",
                   {{"", "this file alone"}, {"all", fmt::format("all {} numbered files", count)}},
                   list ? 1U : 0U});
  }
  return volume;
}

}  // namespace isolens
