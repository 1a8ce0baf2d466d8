#include "io/open/volume_files.h"

#include <algorithm>
#include <set>

#include "io/formats/dicom/folders.h"
#include "io/formats/nrrd/header.h"
#include "io/open/data_files.h"
#include "io/open/file_names.h"
#include "io/open/file_order.h"
#include "io/open/formats.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// NRRD and MetaImage name their data files in the same ways.
std::vector<std::string> data_file_names(const fs::path& header) {
  Progress progress;
  Source source(header, progress);
  source.start_gzip_if_present();
  const bool is_nrrd = source.peek(head_size).starts_with("NRRD");
  while (const auto line = source.read_line()) {
    if (is_nrrd && line->empty()) break;
    const size_t mark = line->find_first_of(":=");
    const std::string key = nrrd_keyword(trimmed(std::string_view(*line).substr(0, mark)));
    if (mark == std::string::npos || key != (is_nrrd ? "datafile" : "elementdatafile")) continue;

    const std::string value(trimmed(std::string_view(*line).substr(mark + 1)));
    const std::string lower = lower_case(value);
    if (!is_nrrd && lower == "local") break;
    if (lower != "list" && !lower.starts_with("list "))
      return numbered_names(value).value_or(std::vector{value});
    std::vector<std::string> names;
    while (const auto name = source.read_line()) {
      if (!trimmed(*name).empty()) names.emplace_back(trimmed(*name));
    }
    return names;
  }
  return {};
}

void add_data_files(const fs::path& file, std::string_view format, Paths& files) {
  if (is_one_of(format_extension(file), ".hdr .img")) {
    for (const std::string extension : {".hdr", ".img", ".mat", ".HDR", ".IMG", ".MAT"}) {
      for (const char* const suffix : {"", ".gz", ".GZ", ".bz2", ".BZ2"})
        files.push_back(without_gzip_extension(file).replace_extension(extension + suffix));
    }
  }
  if (!format.starts_with("NRRD") && !format.starts_with("MetaImage")) return;
  for (std::string& name : data_file_names(file)) {
    try {
      files.push_back(locate_data_file(file, name));
    } catch (const BadData&) {
      std::ranges::replace(name, '\\', '/');
      files.push_back(file.parent_path() / name);
    }
  }
}

Paths named_files(const Volume& volume) {
  const fs::path source = volume.source;
  const bool is_dicom = volume.format.starts_with("DICOM");
  std::error_code ignored;
  if (fs::is_directory(source, ignored)) return is_dicom ? files_below(source) : files_in(source);
  const auto sequence = volume.read_options.find("sequence");
  if (sequence == volume.read_options.end()) return is_dicom ? files_brought_by_dicom(source) : Paths{source};
  if (sequence->second == "all") return files_numbered_like(source);
  Paths files;
  for (const std::string_view name : split_words(sequence->second, "|"))
    files.push_back(source.parent_path() / name);
  return files;
}

/// A DICOM series may go on beside the folder that was opened, or above it.
void add_files_of_other_folders(const Volume& volume, Paths& files) {
  std::error_code ignored;
  std::set<fs::path> listed;
  for (const fs::path& file : files) listed.insert(fs::absolute(file, ignored).lexically_normal());
  for (const fs::path file : volume.files) {
    if (!listed.contains(file.lexically_normal()) && fs::exists(file, ignored)) files.push_back(file);
  }
}

}  // namespace

Paths files_of(const Volume& volume) {
  Paths files;
  try {
    files = named_files(volume);
    if (volume.format.starts_with("DICOM")) add_files_of_other_folders(volume, files);
    for (const fs::path& file : Paths(files)) add_data_files(file, volume.format, files);
  } catch (const BadData&) {
    if (files.empty()) return {volume.source};
  } catch (const fs::filesystem_error&) {
    // A header that is being rewritten may hold a name of which Windows can make no path.
    if (files.empty()) return {volume.source};
  }
  return files;
}

Paths files_read_by(const Volume& volume) {
  Paths files(volume.files.begin(), volume.files.end());
  files.insert(files.end(), volume.label_table_files.begin(), volume.label_table_files.end());
  if (!volume.format.starts_with("Analyze")) return files;
  for (const std::string& file : volume.files) add_data_files(file, volume.format, files);
  return files;
}

}  // namespace isolens
