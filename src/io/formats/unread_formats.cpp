#include "io/formats/unread_formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/decode/text.h"
#include "io/open/file_names.h"
#include "io/open/file_order.h"

namespace isolens {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;
using Head = std::string_view;

/// These bytes are at this offset in the file.
struct Signature {
  std::string_view bytes;
  size_t offset = 0;
};

/// As an offset, it lets text be anywhere in the start of the file.
constexpr size_t anywhere = std::string_view::npos;

struct UnreadFormat {
  std::string_view name;
  std::string_view extensions;
  std::string_view advice;
  /// A file has all that are not empty. A format whose files differ has a row for each kind.
  std::array<Signature, 2> signatures{};
};

constexpr std::string_view by_bio_formats = "Bio-Formats converts them: bfconvert FILE out.ome.tif";
constexpr std::string_view by_chimerax = "open the file in ChimeraX, and save it with 'save out.mrc'";
constexpr std::string_view by_dcm2niix = "dcm2niix converts them to NIfTI: dcm2niix FILE";
constexpr std::string_view by_afni = "AFNI converts them: 3dAFNItoNIFTI FILE";
constexpr std::string_view by_mincconvert = "the MINC tools convert them: mincconvert -2 FILE out.mnc";
constexpr std::string_view by_c3d = "ITK-SNAP's c3d converts them: c3d FILE -o out.nii.gz";
constexpr std::string_view by_imod = "IMOD converts them: dm2mrc FILE out.mrc";
constexpr std::string_view by_eman = "EMAN2 converts them: e2proc3d.py FILE out.mrc";
constexpr std::string_view by_nccopy = "NetCDF's own tool converts them: nccopy -k nc4 FILE out.nc";
constexpr std::string_view by_multiwfn =
    "they hold a wavefunction and no grid, and Multiwfn computes a cube file of an orbital or the density "
    "from one";
constexpr std::string_view by_paraview =
    "open the file in ParaView, apply Resample To Image, and save that as .vti";
constexpr std::string_view by_trimesh =
    "they hold a mesh and no voxels; Python's trimesh makes some: "
    "numpy.save('out.npy', trimesh.load_mesh(FILE).voxelized(SIZE).fill().matrix.T)";
constexpr std::string_view by_imagemagick =
    "if they are slices, ImageMagick converts them, and their folder then opens: mogrify -format png FILES";
constexpr std::string_view by_unpacking =
    "unpack the file first; only gzip and bzip2 are undone while reading";
constexpr std::string_view by_iconv =
    "save the file as UTF-8, or convert it: iconv -f UTF-16 -t UTF-8 FILE > OUT";

// The first row that fits is taken, so a format comes before the one that it is built on.
constexpr auto unread_formats = std::to_array<UnreadFormat>({
    // These come from medical imaging.
    {"MINC 1", "", by_mincconvert, {{{"CDF"}, {"xspace", anywhere}}}},
    {"Philips PAR/REC",
     ".par",
     "dcm2niix converts them to NIfTI: dcm2niix FILE.PAR",
     {{{"DATA DESCRIPTION FILE", anywhere}}}},
    {"AFNI", ".head .brik", by_afni, {{{"-attribute", anywhere}, {"count =", anywhere}}}},
    {"ECAT 7", "", by_dcm2niix, {{{"MATRIX7"}}}},
    {"Interfile", ".h33 .hv", "XMedCon converts them: medcon -f FILE -c nifti", {{{"!INTERFILE"}}}},
    {"MRtrix", ".mif .mih", "MRtrix converts them: mrconvert FILE out.nii.gz", {{{"mrtrix image"}}}},
    {"GIPL", ".gipl", by_c3d, {{{"\xef\xff\xe9\xb0", 252}}}},
    {"Scanco",
     ".isq .aim",
     "ITK reads them once itk-ioscanco is installed: itk.imwrite(itk.imread(FILE), 'out.nrrd')",
     {{{"CTDATA-HEADER_V1"}}}},

    // These come from light and electron microscopy.
    {"Zeiss CZI", ".czi", by_bio_formats, {{{"ZISRAWFILE"}}}},
    {"Zeiss ZVI", ".zvi", by_bio_formats},
    {"Leica LIF", ".lif", by_bio_formats, {{{"\x70\0\0\0"sv}, {"\x2a", 8}}}},
    {"Nikon ND2", ".nd2", by_bio_formats, {{{"\xda\xce\xbe\x0a"}}}},
    {"Olympus", ".oir .oib .oif", by_bio_formats, {{{"OLYMPUSRAWFORMAT"}}}},
    {"DeltaVision", ".dv .r3d", by_bio_formats},
    {"Image Cytometry Standard", ".ics .ids", by_bio_formats, {{{"ics_version", anywhere}}}},
    {"Amira", ".am .amiramesh", by_bio_formats, {{{"# AmiraMesh"}}}},
    {"Amira", "", by_bio_formats, {{{"# Avizo"}}}},
    {"Gatan DM3", ".dm3", by_imod, {{{"\0\0\0\3"sv}, {"\0\0\0\1"sv, 8}}}},
    {"Gatan DM4", ".dm4", by_imod, {{{"\0\0\0\4\0\0"sv}, {"\0\0\0\1"sv, 12}}}},
    {"SPIDER", ".spi .spider", by_eman},
    {"IMAGIC", ".hed", by_eman},
    {"TOM EM", ".em", by_chimerax},

    // These come from crystallography and chemistry.
    {"DSN6", ".dsn6 .dn6 .omap", by_chimerax},
    {"BRIX", ".brix", by_chimerax, {{{":-) "}}}},
    {"X-PLOR or CNS map", ".xplor .cns", by_chimerax, {{{"!NTITLE", anywhere}}}},
    {"Situs", ".situs .sit", by_chimerax},
    {"DelPhi", ".phi", by_chimerax},
    {"Molden", ".molden", by_multiwfn, {{{"[Molden Format]", anywhere}}}},
    {"AIM wavefunction", ".wfn", by_multiwfn, {{{"MOL ORBITALS", anywhere}, {"PRIMITIVES", anywhere}}}},
    {"AIM wavefunction", ".wfx", by_multiwfn, {{{"<Number of Nuclei>", anywhere}}}},
    {"Gaussian formatted checkpoint",
     ".fchk .fch",
     "they hold a wavefunction and no grid, and Gaussian's cubegen computes one: cubegen 1 MO=HOMO FILE "
     "out.cube",
     {{{"\nNumber of atoms    ", anywhere}}}},
    {"ORCA wavefunction", ".gbw",
     "they hold no grid, and ORCA writes a cube file from one: orca_plot FILE -i"},
    {"CASTEP", ".den_fmt .castep_bin", "c2x writes a cube or an XSF file from one"},

    // These come from simulation, graphics, and the earth and space sciences.
    {"Exodus", ".exo .ex2", by_paraview, {{{"CDF"}, {"num_nodes", anywhere}}}},
    {"NetCDF 3", "", by_nccopy, {{{"CDF\1"}}}},
    {"NetCDF 3", "", by_nccopy, {{{"CDF\2"}}}},
    {"NetCDF 3", "", by_nccopy, {{{"CDF\5"}}}},
    {"HDF4",
     ".hdf4 .h4",
     "the HDF Group's h4toh5 converts them: h4toh5 FILE out.h5",
     {{{"\x0e\x03\x13\x01"}}}},
    {"GRIB", ".grib .grib2 .grb .grb2", "CDO converts them: cdo -f nc4 copy FILE out.nc", {{{"GRIB"}}}},
    {"FITS",
     ".fits .fit .fts",
     "Astropy reads them: numpy.save('out.npy', astropy.io.fits.getdata(FILE))",
     {{{"SIMPLE  ="}}}},
    {"SEG-Y", ".segy .sgy", "Python's segyio reads them: numpy.save('out.npy', segyio.tools.cube(FILE))"},
    {"Older MATLAB",
     ".mat",
     "save the array as HDF5, in MATLAB: save('out.mat', 'NAME', '-v7.3')",
     {{{"MATLAB 5.0 MAT-file"}}}},
    {"OpenVDB",
     ".vdb",
     "OpenVDB's Python module fills an array with a grid's copyToArray, and numpy.save writes that",
     {{{" BDV\0\0\0\0"sv}}}},
    {"Tecplot", ".plt", by_paraview, {{{"#!TDV"}}}},
    {"EnSight", ".case", by_paraview},
    {"XDMF",
     ".xdmf .xmf",
     "open the HDF5 file that it names, or resample it to a .vti with ParaView's Resample To Image",
     {{{"<Xdmf", anywhere}}}},
    {"OpenFOAM",
     ".foam",
     "open the case in ParaView, apply Resample To Image, and save that as .vti",
     {{{"\nFoamFile", anywhere}}}},
    {"Gmsh",
     ".msh",
     "convert the file with 'meshio convert FILE out.vtu', and apply ParaView's Resample To Image to that",
     {{{"$MeshFormat"}}}},
    {"VTK unstructured or curvilinear grid", ".vtu .pvtu .vts .pvts .vtm", by_paraview},

    // These are meshes and pictures.
    {"STL", ".stl", by_trimesh, {{{"solid"}, {"facet normal", anywhere}}}},
    {"PLY", ".ply", by_trimesh, {{{"ply"}, {"\nelement vertex", anywhere}}}},
    {"glTF", ".glb .gltf", by_trimesh, {{{"glTF"}}}},
    {"Wavefront OBJ", ".obj", by_trimesh},
    {"OFF", ".off", by_trimesh},
    {"GIFTI",
     ".gii",
     "they hold a surface and no voxels; open the volume that it was made from",
     {{{"<GIFTI", anywhere}}}},
    {"JPEG", ".jpg .jpeg", by_imagemagick, {{{"\xff\xd8\xff"}}}},
    {"JPEG 2000", ".jp2 .j2k", by_imagemagick, {{{"\0\0\0\x0cjP  "sv}}}},
    {"BMP", ".bmp", by_imagemagick},
    {"GIF", ".gif", by_imagemagick, {{{"GIF8"}}}},
    {"Video", ".avi .mp4 .mov",
     "if its frames are slices, FFmpeg writes them to a folder that then opens: ffmpeg -i FILE "
     "FOLDER/%04d.png"},

    // These are wrappings that any format may come in.
    {"xz", ".xz", by_unpacking, {{{"7zXZ", 1}}}},
    {"Zstandard", ".zst", by_unpacking, {{{"\x28\xb5\x2f\xfd"}}}},
    {"LZ4", ".lz4", by_unpacking, {{{"\x04\x22\x4d\x18"}}}},
    {"7-Zip", ".7z", by_unpacking, {{{"7z\xbc\xaf"}}}},
    {"RAR", ".rar", by_unpacking, {{{"Rar!"}}}},
    {"tar", ".tar .tgz", "unpack the archive first: tar xf FILE", {{{"ustar", 257}}}},
    {"UTF-16 text", "", by_iconv, {{{"\xff\xfe"}, {"\0"sv, 3}}}},
    {"UTF-16 text", "", by_iconv, {{{"\xfe\xff\0"sv}}}},
    {"Git LFS pointer",
     "",
     "fetch the file that it stands for: git lfs pull",
     {{{"version https://git-lfs"}}}},
});

bool has(Head head, const Signature& signature) {
  if (signature.offset == anywhere) return head.find(signature.bytes) != Head::npos;
  return head.size() >= signature.offset && head.substr(signature.offset).starts_with(signature.bytes);
}

std::string cause_for(std::string_view name, std::string_view advice) {
  return fmt::format("{} files are not supported; {}", name, advice);
}

/// These files hold bare voxels, under an extension that another format has too. Their headers give them
/// away.
std::optional<std::string> by_header_beside(const fs::path& path) {
  const std::string extension = format_extension(path);
  const std::string_view headers = extension == ".rec" ? ".par .PAR" : extension == ".img" ? ".hed .HED" : "";
  for (const std::string_view header : split_words(headers)) {
    const fs::path beside = without_gzip_extension(path).replace_extension(header);
    if (path_exists(beside)) return unread_format_by_name(beside);
  }
  if (path.filename() == "2dseq")
    return cause_for("Bruker ParaVision", "BrkRaw or Bru2Nii converts the folder of their study to NIfTI");
  return std::nullopt;
}

}  // namespace

std::optional<std::string> unread_format_by_content(const fs::path& path, Head head) {
  const auto* const format = std::ranges::find_if(unread_formats, [&](const UnreadFormat& known) {
    return !known.signatures[0].bytes.empty() && has(head, known.signatures[0]) &&
           has(head, known.signatures[1]);
  });
  return format == unread_formats.end() ? by_header_beside(path) : cause_for(format->name, format->advice);
}

std::optional<std::string> unread_format_by_name(const fs::path& path) {
  const std::string extension = format_extension(path);
  const auto* const format = std::ranges::find_if(
      unread_formats, [&](const UnreadFormat& known) { return is_one_of(extension, known.extensions); });
  if (format == unread_formats.end()) return std::nullopt;
  return cause_for(format->name, format->advice);
}

std::optional<std::string> unread_format_of_folder(const fs::path& folder) {
  for (const fs::path& file : files_in(folder)) {
    if (auto cause = by_header_beside(file)) return cause;
    if (auto cause = unread_format_by_name(file)) return cause;
  }
  return std::nullopt;
}

}  // namespace isolens
