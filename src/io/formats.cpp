#include "io/formats.h"

#include <algorithm>
#include <array>

#include "io/file_names.h"
#include "io/readers/nifti.h"
#include "io/readers/npy.h"
#include "io/readers/npz.h"
#include "io/readers/nrrd.h"
#include "io/streams/source.h"
#include "io/text.h"

namespace isolens {
namespace {

using namespace std::string_view_literals;
using Head = std::string_view;

constexpr size_t head_size = 1024;

bool has_at(Head head, size_t offset, std::string_view text) {
  return head.size() >= offset && head.substr(offset).starts_with(text);
}

bool mentions(Head head, std::string_view text) { return head.find(text) != Head::npos; }

constexpr auto formats = std::to_array<Format>({
    {"NRRD", ".nrrd .nhdr", is_nrrd, read_nrrd},
    {"NumPy", ".npy", is_npy, read_npy},
    {"NumPy archive", ".npz", is_zip, read_npz},
    {"NIfTI", ".nii .hdr .img", is_nifti, read_nifti},

    {"DICOM", ".dcm .ima", [](Head head) { return has_at(head, 128, "DICM"); }},
    {"MRC", ".mrc .map .ccp4 .mrcs .rec", [](Head head) { return has_at(head, 208, "MAP "); }},
    {"MetaImage", ".mha .mhd", [](Head head) { return mentions(head, "ElementDataFile"); }},
    {"TIFF", ".tif .tiff",
     [](Head head) { return head.starts_with("II*\0"sv) || head.starts_with("MM\0*"sv); }},
    {"HDF5", ".h5 .hdf5", [](Head head) { return head.starts_with("\x89HDF"); }},
    {"legacy VTK", ".vtk", [](Head head) { return head.starts_with("# vtk DataFile"); }},
    {"VTK XML", ".vti .pvti .pvd .vtr .vts .vtu .vtp", [](Head head) { return mentions(head, "<VTKFile"); }},
    {"OpenDX", ".dx", [](Head head) { return mentions(head, "class gridpositions"); }},
    {"Gaussian cube", ".cube .cub"},
    {"FreeSurfer MGH", ".mgh .mgz"},
    {"headerless raw", ".raw"},
    {"PNG", ".png", [](Head head) { return head.starts_with("\x89PNG"); }},
    {"JPEG", ".jpg .jpeg", [](Head head) { return head.starts_with("\xff\xd8\xff"); }},
    {"mesh", ".stl .ply .obj .glb"},
    {"bzip2", ".bz2", [](Head head) { return head.starts_with("BZh"); }},
    {"xz", ".xz", [](Head head) { return has_at(head, 1, "7zXZ"); }},
    {"Zstandard", ".zst", [](Head head) { return head.starts_with("\x28\xb5\x2f\xfd"); }},
    {"UTF-16 text", "",
     [](Head head) { return head.starts_with("\xff\xfeN") || head.starts_with("\xfe\xff\0N"sv); }},
    {"Git LFS pointer", "", [](Head head) { return head.starts_with("version https://git-lfs"); }},
});

const Format* format_by_extension(const std::filesystem::path& path) {
  const std::string extension = format_extension(path);
  const auto* const format = std::ranges::find_if(
      formats, [&](const Format& known) { return is_one_of(extension, known.extensions); });
  return format == formats.end() ? nullptr : format;
}

std::string what_is_read() {
  std::string list;
  for (const Format& format : formats) {
    if (format.read == nullptr) continue;
    list.append(list.empty() ? "isolens reads " : ", ").append(format.name);
    list.append(" (").append(format.extensions).append(")");
  }
  return list;
}

[[noreturn]] void reject_format(const Format& format) {
  throw BadData(std::string(format.name) + " files are not supported; " + what_is_read());
}

}  // namespace

std::span<const Format> volume_formats() { return formats; }

std::vector<std::string_view> volume_extensions() {
  std::vector<std::string_view> extensions;
  for (const Format& format : formats) {
    if (format.read != nullptr)
      std::ranges::copy(split_words(format.extensions), std::back_inserter(extensions));
  }
  return extensions;
}

bool has_volume_extension(const std::filesystem::path& path) {
  const Format* const format = format_by_extension(path);
  return format != nullptr && format->read != nullptr;
}

const Format& choose_format(Source& source) {
  const Head head = source.peek(head_size);
  if (head.empty()) throw BadData("the file is empty");
  for (const Format& format : formats) {
    if (format.recognises == nullptr || !format.recognises(head)) continue;
    if (format.read == nullptr) reject_format(format);
    return format;
  }
  const Format* const hinted = format_by_extension(source.path());
  if (hinted == nullptr) throw BadData("its format is unknown; " + what_is_read());
  if (hinted->read == nullptr) reject_format(*hinted);
  throw BadData("despite its name it is not a " + std::string(hinted->name) + " file: it starts with " +
                in_quotes(head.substr(0, 16)));
}

}  // namespace isolens
