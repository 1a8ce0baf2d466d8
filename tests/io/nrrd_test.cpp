#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "io/open/volume_files.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

const std::string start = "NRRD0005\ntype: short\ndimension: 3\nsizes: 4 3 2\nendian: little\n";
const std::string nrrd_voxels = packed<int16_t>(ramp(24));

std::string with_fields(const std::string& fields) {
  return start + "encoding: raw\n" + fields + "\n" + nrrd_voxels;
}

std::string decimals(const std::string& separator) {
  std::string text;
  for (int value = 0; value < 24; ++value) text += std::to_string(value) + separator;
  return text;
}

TEST_CASE("NRRD opens in each encoding", "[io]") {
  std::string hex;
  for (int value = 0; value < 24; ++value)
    hex += std::string{"01"[value / 16], "0123456789aBcDeF"[value % 16]} + "0\n0 ";
  for (const std::string& rest :
       {"encoding: raw\n\n" + nrrd_voxels, "encoding: gz\n\n" + gzipped(nrrd_voxels),
        "encoding: hex\n\n" + hex, "encoding: ascii\n\n" + decimals(" "),
        "encoding: text\n\n" + decimals(".0,\r\n"),
        "encoding: raw\nline skip: 2\nbyte skip: 3\n\ntype: one\ntwo\nabc" + nrrd_voxels,
        "encoding: gzip\nline skip: 1\nbyte skip: 3\n\none\n" + gzipped("abc" + nrrd_voxels),
        "encoding: raw\nbyte skip: -1\n\nanything" + nrrd_voxels,
        "encoding: gzip\nbyte skip: -1\n\n" + gzipped("anything" + nrrd_voxels)}) {
    CAPTURE(rest.substr(0, rest.find("\n\n")));
    for (const std::string& bytes : {start + rest, gzipped(start + rest)}) {
      const auto volume = open_bytes(bytes);
      CHECK(volume->dims == glm::ivec3(4, 3, 2));
      CHECK(values_of(*volume) == ramp(24));
      CHECK(warnings_of(*volume).empty());
      CHECK_FALSE(volume->has_geometry);
    }
  }
}

TEST_CASE("An NRRD header may be written as people write it", "[io]") {
  const auto volume = open_bytes(
      "\xef\xbb\xbfnrrd0004 \r\n# M\xfcller\r\nType:\tUnsigned  Short \r\n\r\n  DIMENSION : 3\r\nsizes: 4\t3 "
      " 2\r\n"
      "Endian: BIG\r\nnote:=type: float\r\nEncoding: RAW\r\n\r\n# more\r\nSpace: Left-Posterior-Superior\r\n"
      "space directions: ( 2, 0, 0 ) (0,+3.,0)(0,0,.4E1)\r\n\r\n" +
      packed<uint16_t>(ramp(24), std::endian::big));
  CHECK(volume->type == ScalarType::u16);
  CHECK(values_of(*volume) == ramp(24));
  CHECK(placement_of(*volume) == Numbers{2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0});
  CHECK(warnings_of(*volume).empty());
}

TEST_CASE("Voxels that look like line ends are not taken for the header's", "[io]") {
  std::vector<double> values = ramp(24);
  values[0] = 0x0a0a;
  values[1] = 0x0a0d;
  CHECK(values_of(*open_bytes(start + "encoding: raw\n\n" + packed<int16_t>(values))) == values);
}

TEST_CASE("NRRD's text may be long, and hold NaN", "[io]") {
  std::string text = "NRRD0004\ntype: float\ndimension: 3\nsizes: 50 40 30\nencoding: ascii\n\n";
  for (int value = 0; value < 59998; ++value) text += std::to_string(value) + " ";
  std::vector<double> values = values_of(*open_bytes(text + "-Inf NaN"));
  CHECK(std::isnan(values.back()));
  values.resize(59998);
  CHECK(values == ramp(59998));
}

TEST_CASE("NRRD's data files may be one, a numbered series or a list", "[io]") {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder / "sub");
  folder.write("sub/s\xc3\xa9rie 1.raw", nrrd_voxels);
  folder.write("later.raw.gz", gzipped(nrrd_voxels));
  folder.write("tail.raw", "header" + nrrd_voxels);
  for (int slice = 0; slice < 2; ++slice) {
    folder.write("5% z0" + std::to_string(12 - 2 * slice), "ab" + nrrd_voxels.substr(24 * slice, 24));
  }
  for (int row = 0; row < 6; ++row)
    folder.write("row" + std::to_string(row), gzipped(nrrd_voxels.substr(8 * row, 8)));
  for (const char* const fields :
       {"encoding: raw\ndata file: sub/s\xc3\xa9rie 1.raw",
        "encoding: raw\r\ndatafile: sub\\s\xc3\xa9rie 1.raw\r\n\r\n",
        "encoding: raw\n\ndata file: later.raw\n", "encoding: gzip\ndata file: ./later.raw.gz\n",
        "data file: tail.raw\nencoding: raw\nbyte skip: -1\n",
        "encoding: raw\nbyte skip: 2\ndata file: 5%% z%03d 12 10 -2\n",
        "encoding: gzip\ndata file: row%d 0 5 1 1\n",
        "encoding: raw\nbyte skip: -1\ndata file: LIST\n5% z012\n5% z010\n\n"}) {
    CAPTURE(fields);
    CHECK(values_of(*open(folder.write("volume.nhdr", start + fields))) == ramp(24));
  }

  const auto refusal_of = [&](const std::string& files) {
    return refusal(folder.write("volume.nhdr", start + "encoding: gzip\ndata file: " + files));
  };
  CHECK_THAT(refusal_of("row%d 1 6 1 1"), ContainsSubstring("'row6' is missing"));
  CHECK_THAT(refusal_of("row%d 0 4 1"), ContainsSubstring("5 files do not suit"));
  CHECK_THAT(refusal_of("row%d 0 1 1"), ContainsSubstring("'row0': the file is truncated"));
  CHECK_THAT(refusal_of("row%s%n 0 1 1"), ContainsSubstring("one %d"));
  CHECK_THAT(refusal_of("row%d 0 1 0"), ContainsSubstring("step"));
  CHECK_THAT(refusal_of("row%d 0 2000000000 1"), ContainsSubstring("limit"));
  CHECK_THAT(refusal_of("sub"), ContainsSubstring("folder"));
}

TEST_CASE("The files of a volume are those that its reader finds in the header", "[io]") {
  const ScratchFolder folder;
  folder.write("s1.raw", nrrd_voxels.substr(0, 24));
  folder.write("s2.raw", nrrd_voxels.substr(24));
  for (const std::string& header :
       {start + "encoding: raw\ndata file: LIST\ns1.raw\ns2.raw\n",
        start + "encoding: raw\n\ndata file: s%d.raw 1 2 1\n",
        "\xef\xbb\xbf" + start + "encoding: raw\ndata file: s%d.raw 1 2 1\n",
        std::string("DimSize = 4 3 2\nElementType = MET_SHORT\nElementDataFile = s%d.raw 1 2\n")}) {
    CAPTURE(header);
    const auto files = files_of(*open(folder.write("header", header)));
    CHECK(files.size() == 3);
    CHECK(std::ranges::count(files, folder / "s2.raw") == 1);
  }
}

TEST_CASE("NRRD's anatomical spaces become LPS millimetres, and others stay as stored", "[io]") {
  const std::string grid = "space directions: (0,2,0) (3,0,1) (0,0,4)\nspace origin: (5,6,7)\n";
  const auto in = [&](const std::string& space) { return open_bytes(with_fields(space + grid)); };
  CHECK(placement_of(*in("space: RAS\n")) == Numbers{0, -3, 0, -5, -2, 0, 0, -6, 0, 1, 4, 7});
  CHECK(placement_of(*in("space: left-anterior-superior\n")) ==
        Numbers{0, 3, 0, 5, -2, 0, 0, -6, 0, 1, 4, 7});
  CHECK(in("space: RAS\n")->is_lps);
  CHECK(in("space: RAS\n")->units == "mm");
  CHECK(in("space: LPS\nspace units: \"cm\" \"cm\" \"cm\"\n")->index_to_world[3] ==
        glm::dvec4(50, 60, 70, 1));

  const auto microns = in("space dimension: 3\nspace units: \"microns\" \"\xc2\xb5m\" \"mm\"\n");
  CHECK(placement_of(*microns) == Numbers{0, 3, 0, 5, 2, 0, 0, 6, 0, 1000, 4000, 7000});
  CHECK(microns->units == "um");
  CHECK_FALSE(microns->is_lps);
  CHECK(in("space: scanner-xyz\n")->units.empty());
  CHECK(in("space units: \"a\xff\x1b\" \"a\xff\x1b\" \"a\xff\x1b\"\n")->units == "a??");
}

TEST_CASE("NRRD's older fields place the grid too", "[io]") {
  CHECK(placement_of(*open_bytes(with_fields("spacings: 2 -3 4\n"))) ==
        Numbers{2, 0, 0, 0, 0, -3, 0, 0, 0, 0, 4, 0});
  const auto volume =
      open_bytes(with_fields("axis mins: 10 20 30\naxis maxs: 18 26 34\ncenterings: cell node ???\n"));
  CHECK(placement_of(*volume) == Numbers{2, 0, 0, 11, 0, 3, 0, 20, 0, 0, 2, 31});
}

TEST_CASE("An NRRD axis that is not in space counts the frames, wherever it is", "[io]") {
  const auto series = [](const std::string& fields) {
    return open_bytes("NRRD0005\ntype: uchar\ndimension: 4\nsizes: 2 3 4 5\nencoding: raw\n" + fields +
                      "\n\n" + packed<uint8_t>(ramp(120)));
  };
  for (const char* const first :
       {"kinds: list domain domain domain", "kinds: time space space space", "spacings: NaN 1 1 1",
        "space: RAS\nspace directions: none (1,0,0) (0,1,0) (0,0,1)",
        "space: RAST\nspace directions: (0,0,0,1) (1,0,0,0) (0,1,0,0) (0,0,1,0)"}) {
    CAPTURE(first);
    const auto volume = series(first);
    CHECK(volume->dims == glm::ivec3(3, 4, 5));
    std::vector<double> expected = ramp(120);
    for (double& value : expected) value = value < 60 ? 2 * value : 2 * (value - 60) + 1;
    CHECK(values_of(*volume) == expected);
  }
  const auto last = series("kinds: domain domain domain list");
  CHECK(last->frames == 5);
  CHECK(values_of(*last) == ramp(120));
  const auto between = series("kinds: space space vector space");
  CHECK(between->dims == glm::ivec3(2, 3, 5));
  CHECK(values_of(*between).at(30 + 6 + 1) == 24 + 6 + 1);
  CHECK(values_of(*between).at(6) == 24);
}

TEST_CASE("A flawed NRRD that has one reading opens with a warning", "[io]") {
  CHECK_THAT(warnings_of(*open_bytes(with_fields("spacing: 1 2 3\n"))),
             ContainsSubstring("line 7: the unknown field"));
  CHECK_THAT(warnings_of(*open_bytes(with_fields("") + "more")), ContainsSubstring("4 bytes after"));
  CHECK_THAT(warnings_of(*open_bytes("NRRD0001\ntype: short\ndimension: 3\nsizes: 4 3 2\nencoding: raw\n\n" +
                                     nrrd_voxels)),
             ContainsSubstring("endian"));
}

TEST_CASE("An NRRD that is ambiguous or wrong is refused, with the place and the cause", "[io]") {
  const std::string text = start + "encoding: ascii\n\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {with_fields("spacings: 0;5 1 1\n"), "line 7, 'spacings: 0;5 1 1'"},
      {with_fields("spacings: 1 1\n"), "3 item"},
      {with_fields("space directions: (0,5,0,0) (0,1,0) (0,0,1)\n"), "vector of 3"},
      {with_fields("space directions: (1,0,0) (2,0,0) (0,0,1)\n"), "do not span"},
      {with_fields("space: upside-down\n"), "not a space"},
      {with_fields("sizes: 2 3 4\n"), "lines 4 and 7"},
      {with_fields("kinds: RGBA-color space space\n"), "2D image (3x2)"},
      {with_fields("byte skip: -2\n"), "byte skip"},
      {start + "\n" + nrrd_voxels, "no 'encoding'"},
      {start + "encoding: bzip2\n\n" + nrrd_voxels, "bzip2 stream is corrupt"},
      {start + "encoding: gzip\n\n" + nrrd_voxels, "corrupt"},
      {text + decimals(",5 "), "decimals need a point"},
      {text + decimals(".5 "), "value 1, '0.5'"},
      {text + decimals("0000 "), "value 5, '40000'"},
      {with_fields(std::string(2000, '\n') + "kinds: space space space\n"), "1000 blank lines"},
      {with_fields("content: " + std::string(70000, 'x') + "\n"), "line 7 is past the limit"},
      {"NRRD0006\n", "NRRD0005"}};
  for (const auto& [bytes, cause] : cases) CHECK_THAT(refusal_of_bytes(bytes), ContainsSubstring(cause));
}

}  // namespace
}  // namespace isolens::test
