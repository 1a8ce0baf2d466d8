#include "io/open/formats.h"

#include <algorithm>
#include <array>

#include "io/decode/text.h"
#include "io/formats/chgcar.h"
#include "io/formats/crystallography/models.h"
#include "io/formats/crystallography/mtz.h"
#include "io/formats/cube.h"
#include "io/formats/dicom/dicom.h"
#include "io/formats/hdf5/hdf5.h"
#include "io/formats/metaimage.h"
#include "io/formats/mgh.h"
#include "io/formats/mrc.h"
#include "io/formats/nifti/nifti.h"
#include "io/formats/nrrd/nrrd.h"
#include "io/formats/numpy/npy.h"
#include "io/formats/numpy/npz.h"
#include "io/formats/opendx/opendx.h"
#include "io/formats/png/png_slice.h"
#include "io/formats/raw.h"
#include "io/formats/tiff/tiff.h"
#include "io/formats/unread_formats.h"
#include "io/formats/vtk/legacy.h"
#include "io/formats/vtk/xml.h"
#include "io/formats/xsf.h"
#include "io/open/file_names.h"
#include "io/streams/source.h"

namespace isolens {
namespace {

using Head = std::string_view;

Volume reject_lone_png(Source& /*source*/, ReadRequest& /*request*/) {
  throw BadData("it is a 2D image, and a surface needs a 3D volume; to stack slices, open their folder");
}

// Signatures come before guesses. DICOM's preamble may hold another format's, such as TIFF's.
constexpr auto formats = std::to_array<Format>({
    {"DICOM", ".dcm .ima .dicom", is_dicom, read_dicom},
    {"NRRD", ".nrrd .nhdr", is_nrrd, read_nrrd},
    {"NumPy", ".npy", is_npy, read_npy},
    {"NumPy archive", ".npz", is_zip, read_npz},
    {"TIFF", ".tif .tiff .btf .tf8", is_tiff, read_tiff},
    {"PNG", "", is_png, reject_lone_png},
    {"HDF5", ".h5 .hdf5 .hdf .vtkhdf .nc .nc4 .emd .ims .cmap", is_hdf5, read_hdf5},
    {"MINC 2", ".mnc", nullptr, read_hdf5},
    {"NIfTI", ".nii .hdr .img", is_nifti, read_nifti},
    {"MRC", ".mrc .map .ccp4 .mrcs .rec", is_mrc, read_mrc, true},
    {"MTZ", ".mtz", is_mtz, read_mtz},
    {"MGH", ".mgh .mgz", is_mgh, read_mgh, true},
    {"Legacy VTK", ".vtk", is_vtk_legacy, read_vtk_legacy, true},
    {"VTK XML", ".vti .pvti .vtr .pvtr .pvd", is_vtk_xml, read_vtk_xml, true},
    {"MetaImage", ".mha .mhd", is_metaimage, read_metaimage, true},
    {"OpenDX", ".dx .dxbin", is_opendx, read_opendx, true},
    {"XSF", ".xsf .axsf .bxsf", is_xsf, read_xsf, true},
    {"VASP", ".chgcar .vasp", is_chgcar, read_chgcar, true},
    {"Gaussian cube", ".cube .cub", is_cube, read_cube, true},
    // The comments at the top of the four above may say anything.
    {"mmCIF", ".cif .mmcif", is_cif, read_cif, true},
    {"PDB", ".pdb .ent", is_pdb, read_pdb, true},
    {"Raw", ".raw .bin .dat .vol", nullptr, read_raw, true},
});

const Format* format_that(Volume (*read)(Source&, ReadRequest&)) {
  return std::ranges::find(formats, read, &Format::read);
}

std::string what_is_read() {
  std::string list = "isolens reads ";
  for (const Format& format : formats) {
    if (!format.extensions.empty()) list.append(format.name).append(", ");
  }
  return list + "and folders of slices";
}

}  // namespace

std::span<const Format> volume_formats() { return formats; }

const Format& raw_format() { return *format_that(read_raw); }

const Format* recognise_format(Head head) {
  const auto* const format = std::ranges::find_if(
      formats, [&](const Format& known) { return known.recognises != nullptr && known.recognises(head); });
  return format == formats.end() ? nullptr : format;
}

const Format* format_by_name(const std::filesystem::path& path) {
  const std::string extension = format_extension(path);
  if (extension == ".png") return format_that(reject_lone_png);
  const auto* const format = std::ranges::find_if(
      formats, [&](const Format& known) { return is_one_of(extension, known.extensions); });
  if (format != formats.end()) return format;
  return has_vasp_name(path) ? format_that(read_chgcar) : nullptr;
}

bool has_volume_extension(const std::filesystem::path& path) {
  const Format* const format = format_by_name(path);
  return format != nullptr && !format->extensions.empty();
}

const Format& choose_format(Source& source) {
  const Head head = source.peek(head_size);
  if (head.empty()) throw BadData("the file is empty");
  if (const Format* const recognised = recognise_format(head)) return *recognised;
  const Format* const named = format_by_name(source.path());
  // Raw voxels whose name gives their size may look like anything.
  if (named == &raw_format() && has_sizes_in_name(source.path())) return *named;
  if (const auto cause = unread_format_by_content(source.path(), head)) throw BadData(*cause);
  if (named == nullptr) {
    throw BadData(
        unread_format_by_name(source.path())
            .value_or("its format is unknown; " + what_is_read() + ". Raw voxels need --dims and --type"));
  }
  if (named->trusts_name) return *named;
  constexpr size_t shown_length = 16;
  throw BadData("despite its name it is not a " + std::string(named->name) + " file: it starts with " +
                in_quotes(head.substr(0, shown_length)));
}

}  // namespace isolens
