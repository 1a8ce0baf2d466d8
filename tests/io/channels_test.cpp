// Readers tell channels from time steps, and frames keep the order of the file's axes.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>

#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

/// Lists each frame's time step and channel, as in "0a 0b 1a 1b".
std::string axes_of(const Volume& volume) {
  std::string text;
  for (int frame = 0; frame < volume.frames; ++frame) {
    const FrameId id = volume.frame_id(frame);
    text += fmt::format("{}{}{:c}", frame == 0 ? "" : " ", id.time, 'a' + id.channel);
  }
  return text;
}

/// Lists the names and colours, as in "red#ff0000|alpha".
std::string channels_of(const Volume& volume) {
  std::string text;
  for (const auto& [name, colour] : volume.channels) {
    text += name;
    if (colour) text += fmt::format("#{:02x}{:02x}{:02x}", colour->red, colour->green, colour->blue);
    text += '|';
  }
  text.pop_back();
  return text;
}

const std::string six_frames = packed<int16_t>(ramp(144));
const std::string rgb = "red#ff0000|green#00ff00|blue#0000ff";

std::string nrrd_of(const std::string& sizes, const std::string& kinds) {
  return "NRRD0005\ntype: short\nendian: little\nencoding: raw\nsizes: " + sizes + "\nkinds: " + kinds +
         "\n\n" + six_frames;
}

TEST_CASE("NIfTI's fourth axis is time, and its fifth axis and its colours are channels", "[io][channels]") {
  CHECK(axes_of(*open_bytes(Nifti{.dim = {4, 4, 3, 2, 6}}.header() + six_frames)) == "0a 1a 2a 3a 4a 5a");
  const std::string vectors = Nifti{.dim = {5, 4, 3, 2, 2, 3}}.header() + six_frames;
  CHECK(axes_of(*open_bytes(vectors)) == "0a 1a 0b 1b 0c 1c");
  CHECK(axes_of(*open_bytes(vectors, "a", {{"component", "magnitude"}})) == "0a 1a");

  const std::string colours =
      Nifti{.dim = {4, 4, 3, 2, 2}, .datatype = 128}.header() + packed<uint8_t>(ramp(144));
  CHECK(axes_of(*open_bytes(colours)) == "0a 0b 0c 1a 1b 1c");
  CHECK(channels_of(*open_bytes(colours)) == rgb);
  CHECK(channels_of(*open_bytes(colours, "a", {{"component", "1"}})) == "green#00ff00");
}

TEST_CASE("NRRD's kinds say which axis counts channels", "[io][channels]") {
  const auto colours = open_bytes(nrrd_of("3 4 3 2 2", "RGB-color space space space time"));
  CHECK(axes_of(*colours) == "0a 0b 0c 1a 1b 1c");
  CHECK(channels_of(*colours) == rgb);
  CHECK(axes_of(*open_bytes(nrrd_of("4 3 2 2 3", "space space space time vector"))) == "0a 1a 0b 1b 0c 1c");
  CHECK(axes_of(*open_bytes(nrrd_of("6 4 3 2", "list domain domain domain"))) == "0a 1a 2a 3a 4a 5a");
  const std::string time_first = nrrd_of("2 4 3 2 3", "time space space space 3-vector");
  CHECK(axes_of(*open_bytes(time_first)) == "0a 1a 0b 1b 0c 1c");
  CHECK(axes_of(*open_bytes(time_first, "a", {{"component", "1"}})) == "0a 0b 0c");
}

TEST_CASE("An array with no geometry has channels only where --axes says so", "[io][channels]") {
  const std::string five_axes = npy_file("'<i2'", "(2, 3, 2, 3, 4)", six_frames);
  CHECK(axes_of(*open_bytes(five_axes, "a", {{"axes", "tczyx"}})) == "0a 0b 0c 1a 1b 1c");
  CHECK(axes_of(*open_bytes(five_axes, "a", {{"axes", "ctzyx"}})) == "0a 1a 2a 0b 1b 2b");
  const auto three = open_bytes(npy_file("'<i2'", "(3, 4, 3, 4)", six_frames));
  CHECK(axes_of(*three) == "0a 1a 2a");
  CHECK(axes_of(*open_bytes(npy_file("'<i2'", "(3, 4, 3, 4)", six_frames), "a", three->read_options)) ==
        "0a 1a 2a");
}

TEST_CASE("OME-TIFF gives its channels' names and colours", "[io][channels]") {
  const auto path = kept_file("files/channels/ome.tif");
  CHECK(axes_of(*open(path)) == "0a 1a 2a 0b 1b 2b");
  CHECK(channels_of(*open(path)) == "DAPI#0080ff|α-tubulin#ff00ff");
  CHECK(channels_of(*open(path, {{"component", "4"}})) == "α-tubulin#ff00ff");
  CHECK(axes_of(*open(kept_file("files/frames/ome.tif"))) == "0a 1a");
}

TEST_CASE("ImageJ's lookup tables and slice labels describe its channels", "[io][channels]") {
  for (const char* const name : {"imagej.tif", "imagej_one_page.tif"}) {
    CAPTURE(name);
    const auto volume = open(kept_file("files/channels") / name);
    CHECK(axes_of(*volume) == "0a 0b 1a 1b 2a 2b");
    CHECK(channels_of(*volume) == "DAPI#0080ff|α-tubulin#ff00ff");
  }
  CHECK(channels_of(*open(kept_file("files/channels/imagej_numbered.tif"))) == "|");
}

TEST_CASE("Components, orbitals and spins are channels", "[io][channels]") {
  for (const char* const name :
       {"files/vectors/channels_last.tif", "files/vectors/separate.tif", "files/vectors/vtk.vtk",
        "files/vectors/itk.mha", "files/channels/tifffile.tif", "text_files/frames/CHGCAR_spin"}) {
    CAPTURE(name);
    CHECK(axes_of(*open(kept_file(name), {{"component", "all"}})) == "0a 0b");
  }
  const auto orbitals = open(kept_file("text_files/frames/orbitals.cube"));
  CHECK(channels_of(*orbitals) == orbitals->frame_names.at(0) + "|" + orbitals->frame_names.at(1));

  const std::string named =
      replaced(bytes_of(kept_file("files/vectors/vtk.vti")), "NumberOfComponents=\"2\"",
               R"(NumberOfComponents="2" ComponentName1="v" ComponentName0="u" ComponentName7="w")");
  CHECK(channels_of(*open_bytes(named, "a", {{"component", "all"}})) == "u|v");
  CHECK(channels_of(*open_bytes(named)).empty());
}

TEST_CASE("Each file of a series is a further time step, with the same channels", "[io][channels]") {
  const ScratchFolder folder;
  const std::string step = nrrd_of("3 4 3 4", "RGB-color space space space");
  folder.write("t1.nrrd", step);
  folder.write("t2.nrrd", step);
  CHECK(axes_of(*open(folder.path())) == "0a 0b 0c 1a 1b 1c");
  CHECK(channels_of(*open(folder.path())) == rgb);
  folder.write("t3.nrrd", Nifti{.dim = {3, 4, 3, 4}}.header() + packed<int16_t>(ramp(48)));
  CHECK(axes_of(*open(folder / "t1.nrrd", {{"sequence", "t1.nrrd|t3.nrrd"}})) == "0a 1a 2a 3a");
}

}  // namespace
}  // namespace isolens::test
