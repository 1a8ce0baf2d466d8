#include "tests/window/stress_inputs.h"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "io/open/open_volume.h"
#include "io/writers/npy_header.h"
#include "tests/gui/lone_voxels.h"
#include "tests/window/sparse_store.h"

namespace isolens::test {
namespace {

std::string bytes_of(const std::string& sample) {
  Progress progress;
  const auto volume = open_volume(sample, progress);
  return {reinterpret_cast<const char*>(volume->owned_bytes().get()),
          volume->bytes_per_frame() * volume->frames};
}

/// Returns 12 x 10 x 8 bytes in blocks, whose labels run from 0 to 11.
std::string label_blocks() {
  std::string labels(size_t{12} * 10 * 8, '\0');
  for (size_t i = 0; i < labels.size(); ++i) labels[i] = static_cast<char>(i % 12 / 4 + i / 240 * 3);
  return labels;
}

/// This takes long enough to read that other things happen meanwhile.
std::string slow_nrrd() {
  std::string text = "NRRD0004\ntype: float\ndimension: 3\nsizes: 120 100 80\nencoding: ascii\n\n";
  for (int i = 0; i < 120 * 100 * 80; ++i) text += std::to_string(i % 120 + i / 12000) + ' ';
  return text;
}

std::string cube_with_atoms() {
  std::string text = "title\ncomment\n2 0 0 0\n4 0.5 0 0\n5 0 0.5 0\n6 0 0 0.5\n8 0 0.5 1 1\n1 0 1 1 2\n";
  for (int i = 0; i < 120; ++i) text += fmt::format("{}\n", (i * 7 % 11 - 5) / 10.0);
  return text;
}

/// Returns a map of 20 x 20 x 24 floats, half an ångström apart.
std::string mrc_map(const std::string& voxels) {
  constexpr std::array<int32_t, 10> sizes_mode_starts_and_samples{20, 20, 24, 2, 0, 0, 0, 20, 20, 24};
  constexpr std::array<float, 6> cell{10, 10, 12, 90, 90, 90};
  constexpr std::array<int32_t, 3> axes{1, 2, 3};
  std::string header(1024, '\0');
  std::memcpy(header.data(), sizes_mode_starts_and_samples.data(), sizeof sizes_mode_starts_and_samples);
  std::memcpy(&header[40], cell.data(), sizeof cell);
  std::memcpy(&header[64], axes.data(), sizeof axes);
  return header.replace(208, 6, "MAP DD") + voxels;
}

/// Two residues and a ligand lie within that map.
constexpr const char* small_model =
    "ATOM      1  N   GLY A   1       2.000   5.000   6.000  1.00  0.00           N\n"
    "ATOM      2  CA  GLY A   1       3.400   5.000   6.000  1.00  0.00           C\n"
    "ATOM      3  C   GLY A   1       4.200   6.200   6.000  1.00  0.00           C\n"
    "ATOM      4  N   GLY A   2       5.500   6.000   6.000  1.00  0.00           N\n"
    "ATOM      5  CA  GLY A   2       6.600   7.000   6.000  1.00  0.00           C\n"
    "HETATM    6  S   SO4 A   3       7.000   3.000   8.000  1.00  0.00           S\n"
    "HETATM    7  O1  SO4 A   3       8.400   3.000   8.000  1.00  0.00           O\n"
    "HETATM    8  O2  SO4 A   3       6.500   4.300   8.000  1.00  0.00           O\n";

std::string scene_file(std::string_view keys) {
  return fmt::format(R"({{"format": "isolens scene", "version": 1, "size": [400, 300], {}}})", keys);
}

}  // namespace

std::map<std::string, std::string> stress_inputs() {
  const std::string drops = bytes_of("drops:24");
  const std::string orbital = bytes_of("orbital:24");
  const std::string header_of_drops = "NRRD0004\ntype: uint16\nendian: little\nencoding: raw\n";
  std::map<std::string, std::string> files{
      {"series.nrrd",
       header_of_drops + "dimension: 4\nsizes: 24 20 16 48\nkinds: domain domain domain time\n\n" + drops},
      {"channels.nrrd",
       header_of_drops +
           "dimension: 5\nsizes: 24 20 16 3 16\nkinds: domain domain domain RGB-color time\n\n" + drops},
      {"orbital.npy", npy_header("<f4", "24, 20, 20") + orbital},
      {"labels.npy", npy_header("|u1", "8, 10, 12") + label_blocks()},
      {"names.tsv", "index\tname\tcolor\n1\tLeft_lobe\t#ff0000\n2\t%s##Stem\t#0000ff\n"},
      {"flat.nrrd", lone_voxels_nrrd(0)},
      {"detached.nhdr", lone_voxels_header + "data file: detached.raw\n"},
      {"detached.raw", lone_voxels(3)},
      {"atoms.cube", cube_with_atoms()},
      {"model.pdb", small_model},
      {"map.mrc", mrc_map(orbital)},
      {"views.json", scene_file(R"("volumes": [{"path": "atoms.cube"}, {"path": "series.nrrd"}],
           "surfaces": [], "atoms": true, "slice_volume": 1,
           "ruler": [0, 0, 0, 1, 1, 1], "rulers": [{}, {"ruler": [0, 0, 1, 2, 2, 2]}],
           "views": [{}, {"place": [0.5, 0.4, 1, 1], "slices": true}])")},
      {"labels.json", scene_file(R"("volumes": [{"path": "labels.npy", "options": {"values": "labels"}}],
           "surfaces": [], "label_volume": 0)")},
      {"mask.json", scene_file(R"("volumes": [{"path": "labels.npy", "options": {"values": "intensities"}}],
           "surfaces": [{"level": 5.5}])")},
      {"store.json", scene_file(R"("volumes": [{"path": "store.zarr", "options": {"resolution": "auto"}}],
           "surfaces": [{"level": 50}], "zoom": 6)")},
      {"slow.nrrd", slow_nrrd()},
      {"broken.nii", "not a volume"}};
  // This is just large enough to follow the view, so that exporting all of it takes no long time.
  files.merge(sparse_store("store.zarr", 512));
  return files;
}

}  // namespace isolens::test
