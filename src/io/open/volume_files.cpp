#include "io/open/volume_files.h"

#include <algorithm>
#include <set>

#include "io/formats/dicom/folders.h"
#include "io/formats/metaimage.h"
#include "io/formats/nrrd/nrrd.h"
#include "io/open/arrays/data_files.h"
#include "io/open/file_names.h"
#include "io/open/file_order.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

std::vector<std::string> names_in_header(const fs::path& file, std::string_view format) {
  const bool is_of_nrrd = format.starts_with("NRRD");
  if (!is_of_nrrd && !format.starts_with("MetaImage")) return {};
  try {
    Progress progress;
    Source source = open_unpacked(file, progress);
    return is_of_nrrd ? nrrd_data_files(source) : metaimage_data_files(source);
  } catch (const BadData&) {
    // A folder holds other files besides its headers, and a header may be only half written.
    return {};
  }
}

void add_data_files(const fs::path& file, std::string_view format, Paths& files) {
  if (is_one_of(format_extension(file), ".hdr .img")) {
    for (const std::string extension : {".hdr", ".img", ".mat", ".HDR", ".IMG", ".MAT"}) {
      for (const char* const suffix : {"", ".gz", ".GZ", ".bz2", ".BZ2"})
        files.push_back(without_gzip_extension(file).replace_extension(extension + suffix));
    }
  }
  for (std::string& name : names_in_header(file, format)) {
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
