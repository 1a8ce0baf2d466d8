#include "io/open/read_flags.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/open/file_order.h"

namespace isolens {

std::span<const Flag> read_flags() {
  static constexpr auto flags = std::to_array<Flag>({
      {"array", "NAME",
       "Which array of a VTK, HDF5, MTZ or .npz file, or of a Zarr store. 'isolens info' lists them."},
      {"resolution", "N|auto",
       "A level of a pyramid; 0 is the finest. With auto, a picture of a large volume reads only what its "
       "view needs."},
      {"series", "ID",
       "Which series of DICOM or TIFF images, or which model of an ensemble. 'isolens info' lists them."},
      {"acquisition", "N|all|later",
       "Of a DICOM series whose acquisitions overlap or interleave: one of them, or all joined. 'isolens "
       "info' lists them."},
      {"frame-order", "ORDER",
       "How DICOM slices at one position become frames: by attributes, instance, time or trigger. 'isolens "
       "info' lists the orders that differ."},
      {"component", "N|magnitude|all",
       "Of vectors or colours: one of them, counted from 0; their length; or each as a frame."},
      {"values", "labels|intensities",
       "Whether the values name regions or measure something, in place of the header's word or a guess."},
      {"axes", "ORDER",
       "The axes of an array with no geometry, slowest first: zyx by default, or such as xyz or tzyxc, with "
       "t for frames and c for components."},
      {"sequence", "all|LIST",
       "Reads the files numbered like INPUT, or those listed as a|b|c, as frames; or as slices, if they are "
       "2D."},
      {"spacing", "X,Y,Z", "The distance between voxels along each axis, in place of the file's."},
      {"index-to-world", "A,B,C,...",
       "The matrix that takes a voxel's (x, y, z, 1) into the world, in place of the file's: its first three "
       "rows, or all four."},
      {"units", "UNIT", "The unit of length, such as mm or um, in place of the file's. No number changes."},
      {"convert-units", "UNIT", "Converts world coordinates to this unit of length."},
      {"patient-axes", "lps|ras",
       "Says that world x, y and z point to the patient's left, back and head, or right, front and head."},
      {"expand", "cell|X0,Y0,Z0,X1,Y1,Z1",
       "Fills a crystal's cell, or this box of the world, by the map's symmetry."},
      {"supercell", "A,B,C", "Repeats a periodic grid and its atoms."},
      {"derive", "gradient|vorticity|q-criterion|divergence",
       "A field computed from the array, in world units. The first two are magnitudes."},
      {"turn", "X,Y,Z", "Turns the volume about its middle, by these degrees about x, then y, then z."},
      {"move", "X,Y,Z", "Then moves it this far, in world units."},
      {"dims", "XxYxZ",
       "Reads the file as raw voxels of this size, x fastest. A fourth number counts frames."},
      {"type", "TYPE",
       "The type of raw voxels, or of an MRC map in place of its own: uint8, int8, uint16, int16, and so on "
       "to 64; float16, float32 or float64."},
      {"endian", "little|big", "The byte order of raw voxels; little by default."},
      {"header-bytes", "N", "How many bytes come before raw voxels."},
  });
  return flags;
}

ReadOptions with_read_option(ReadOptions options, const std::string& flag, const std::string& value) {
  if (flag == "array" || flag == "series") options.erase("axes");
  if (flag == "array" || flag == "series" || flag == "axes") options.erase("component");
  if (flag == "series") options.erase("acquisition");
  if (flag == "series" || flag == "acquisition") options.erase("frame-order");
  if (flag == "array" || flag == "component") options.erase("derive");
  if (flag == "derive") options.erase("component");
  if (flag == "supercell") options.erase("expand");
  options[flag] = value;
  if (value.empty()) options.erase(flag);
  return options;
}

std::string combine_inputs(std::vector<std::string> files, ReadOptions& options) {
  if (files.size() == 1) return files.front();
  if (options.contains("sequence")) throw UsageError("--sequence takes one INPUT");
  // A shell puts step10 before step2. Files with unlike names stay in the user's order.
  const std::string pattern = without_numbers(files.front());
  if (std::ranges::all_of(files, [&](const std::string& file) { return without_numbers(file) == pattern; })) {
    std::ranges::stable_sort(files, is_naturally_before);
  }
  const std::filesystem::path folder = std::filesystem::absolute(files.front()).parent_path();
  std::string& list = options["sequence"];
  for (const std::string& file : files) {
    if (file.find('|') != std::string::npos) throw UsageError("the names in a sequence cannot hold a '|'");
    if (!list.empty()) list += '|';
    list += std::filesystem::proximate(std::filesystem::absolute(file).parent_path(), folder)
                .append(std::filesystem::path(file).filename().string())
                .lexically_normal()
                .generic_string();
  }
  return files.front();
}

}  // namespace isolens
