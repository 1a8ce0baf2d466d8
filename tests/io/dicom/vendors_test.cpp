// What each vendor does in its own way.
#include <catch2/catch_test_macros.hpp>

#include "tests/io/dicom/images.h"

namespace isolens::test {
namespace {

/// Three slices of each of these frames, which get the values 0, 1, 2 and so on. The instance numbers at each
/// position run through the frames in another order, as Philips's do, and at the first position backwards.
Series scrambled(const std::vector<Elements>& frames) {
  const int count = static_cast<int>(frames.size());
  std::vector<Image> images;
  for (int frame = 0; frame < count; ++frame) {
    for (int z = 0; z < 3; ++z) {
      images.push_back({.z = z * 4.0,
                        .value = static_cast<double>(images.size()),
                        .number = z * count + (count - 1 - frame + z) % count,
                        .more = frames[frame]});
    }
  }
  return Series(images);
}

TEST_CASE("Diffusion is grouped by b-value, and the order of its numbers is offered", "[io][dicom]") {
  const auto volume = open(kept_file("faults/dwi_scrambled"));
  Numbers expected(64, 1000);
  expected.resize(128, 100);
  CHECK(values_of(*volume) == expected);
  CHECK(volume->frame_names == std::vector<std::string>{"b = 0", "b = 1000"});
  CHECK(choices_of(*volume, "frame-order") == "*attributes instance");
  CHECK_THAT(warnings_of(*volume), ContainsSubstring("b-values") && ContainsSubstring("--frame-order"));
  CHECK(values_of(*open(volume->source, volume->read_options)) == expected);
  CHECK(values_of(*open(volume->source, {{"frame-order", "instance"}}))[16] == 100);
}

TEST_CASE("Frames never mix contrasts, whichever attribute holds them", "[io][dicom]") {
  const auto real = [](const Numbers& values) { return packed<double>(values); };
  const auto single = [](double value) { return packed<float>({value}); };
  const auto each = [](uint32_t tag, const std::vector<std::string>& values, const Elements& common = {}) {
    std::vector<Elements> frames(values.size(), common);
    for (size_t i = 0; i < values.size(); ++i) frames[i][tag] = values[i];
    return frames;
  };
  const Elements b1000{{0x00189087, real({1000})}};
  for (const auto& [name, frames] : std::map<std::string, std::vector<Elements>>{
           {"low b-values", each(0x00189087, {real({0}), real({10}), real({20})})},
           {"directions", each(0x00189089, {real({0, 0, 1}), real({0, 1, 0}), real({1, 0, 0})}, b1000)},
           {"isotropic last", {b1000, {{0x00189087, real({500})}, {0x00189075, "ISOTROPIC"}}}},
           {"echo times", each(0x00180081, {"4.6", "9.2", "13.8"})},
           {"inversion times", each(0x00180082, {"90", "400"})},
           {"flip angles", each(0x00181314, {"5", "15"})},
           {"components", each(0x00089208, {"MAGNITUDE", "PHASE", "REAL", "IMAGINARY"})},
           {"tube voltages", each(0x00180060, {"80", "140"})},
           {"Philips b-value",
            each(0x20011003, {single(0), single(800)}, {{0x20010010, "Philips Imaging DD 001"}})},
           {"Philips in another block",
            each(0x20011203, {single(0), single(800)}, {{0x20010012, "PHILIPS IMAGING DD 001"}})},
           {"Philips with no creator", each(0x20011003, {single(0), single(800)})},
           {"Philips direction", each(0x200510b1, {single(-1), single(0.5)})},
           {"Philips gradient number",
            each(0x20051413, {"1", "2", "10"}, {{0x20050014, "Philips MR Imaging DD 005"}})},
           {"Philips diffusion order", each(0x20051596, {"1", "2"})},
           {"Philips labelling", each(0x20051429, {"CONTROL", "LABEL"})},
           {"Philips phase", each(0x20011008, {"1", "2"})},
           {"GE b-value",
            each(0x00431039, {R"(1000000000\8\0\0)", R"(500\8\0\0)"}, {{0x00430010, "GEMS_PARM_01"}})},
           {"GE direction", each(0x001910bc, {"-0.5", "0.5"}, {{0x00190010, "GEMS_ACQU_01"}})},
           {"GE component", each(0x0043102f, {packed<int16_t>({0}), packed<int16_t>({1})})},
           {"GE multi-echo", each(0x001910a2, {packed<int32_t>({1}), packed<int32_t>({2})})},
           {"Siemens b-value", each(0x0019100c, {"0", "1000"}, {{0x00190010, "SIEMENS MR HEADER"}})},
           {"Siemens XA echo", each(0x00211106, {"X_1_1_1", "X_2_1_1"}, {{0x00210011, "SIEMENS MR SDI 02"}})},
           {"Siemens XA coil", each(0x00211106, {"2_1_1_1", "10_1_1_1"})},
           {"Canon with no b = 0", {{}, b1000}},
           {"Canon comments", each(0x00204000, {"b=1500(0.000,0.000,1.000)", "b=1500(0.445,0.000,0.895)"})},
           {"United Imaging b-value", each(0x00651009, {real({0}), real({929.75})})}}) {
    CAPTURE(name);
    CHECK(profile_of(*open(scrambled(frames).path())) == ramp(3 * frames.size()));
  }
}

TEST_CASE("Contrasts keep the order of acquisition, and may be rounded slice by slice", "[io][dicom]") {
  const auto slice = [](double z, double value, int number, double b) {
    return Image{.z = z, .value = value, .number = number, .more = {{0x00189087, packed<double>({b})}}};
  };
  const auto falling =
      open(Series({slice(0, 0, 1, 900), slice(4, 1, 2, 900), slice(0, 2, 3, 0), slice(4, 3, 4, 0)}).path());
  CHECK(profile_of(*falling) == ramp(4));
  CHECK(falling->warnings.empty());
  CHECK(falling->read_choices.empty());
  const Series rounded({slice(0, 0, 1, 0), slice(4, 1, 4, 0), slice(0, 2, 2, 995), slice(4, 3, 3, 1005)});
  CHECK(profile_of(*open(rounded.path())) == ramp(4));
}

TEST_CASE("Frames that only doubtful numbers tell apart get a warning", "[io][dicom]") {
  const auto warning = [](const std::vector<int>& numbers, const Elements& more) {
    std::vector<Image> images;
    images.reserve(numbers.size());
    for (const int number : numbers)
      images.push_back({.z = images.size() % 2 * 4.0, .number = number, .more = more});
    return warnings_of(*open(Series(images).path()));
  };
  CHECK(warning({1, 2, 3, 4}, {}).empty());
  CHECK(warning({1, 3, 2, 4}, {}).empty());
  CHECK_THAT(warning({1, 5, 2, 9}, {}), ContainsSubstring("only instance numbers"));
  CHECK_THAT(warning({1, 3, 2, 4}, {{0x00080070, "Philips Medical Systems"}}),
             ContainsSubstring("only instance numbers"));
}

/// An enhanced image of two slices and two frames, stored out of order. The arguments are the groups of each
/// frame.
Image enhanced(const Elements& first, const Elements& second) {
  const auto at = [](const std::string& z, Elements groups) {
    groups[0x00209113] = dicom_items({{{0x00200032, R"(0\0\)" + z}}});
    return groups;
  };
  Image image{.more = {{0x00280008, "4"},
                       {0x52009230,
                        dicom_items({at("0", second), at("4", first), at("0", first), at("4", second)})}}};
  for (const double value : {2, 1, 0, 3}) image.pixels.insert(image.pixels.end(), 6, value);
  return image;
}

TEST_CASE("An enhanced image is ordered by its functional groups", "[io][dicom]") {
  const auto group = [](uint32_t sequence, const Elements& item) {
    return Elements{{sequence, dicom_items({item})}};
  };
  const auto b = [&](double value) { return group(0x00189117, {{0x00189087, packed<double>({value})}}); };
  CHECK(profile_of(*open_bytes(enhanced(b(0), b(700)).file())) == ramp(4));
  const auto echo = [&](const std::string& counters) { return group(0x002111fe, {{0x00211106, counters}}); };
  CHECK(profile_of(*open_bytes(enhanced(echo("X_1_1"), echo("X_2_1")).file())) == ramp(4));

  // Canon gives every volume the temporal index 1.
  const auto canon = [&](const std::string& time) {
    return group(0x00209111, {{0x00189074, time}, {0x00209128, packed<uint32_t>({1})}});
  };
  const auto timed = open_bytes(enhanced(canon("20240229101500"), canon("20240229101502")).file());
  CHECK(profile_of(*timed) == ramp(4));
  CHECK(choices_of(*timed, "frame-order") == "*attributes instance");
  CHECK(timed->warnings.empty());
  CHECK_THAT(warnings_of(*open_bytes(enhanced(canon(""), canon("")).file())),
             ContainsSubstring("temporal indices repeat"));
}

TEST_CASE("Philips's private position serves only where there is no other", "[io][dicom]") {
  const auto open_with = [](const Elements& more) {
    std::vector<Image> images{{.z = 0, .more = more}, {.z = 4, .more = more}};
    for (Image& image : images)
      image.more[0x2005140f] = dicom_items({{{0x00200032, R"(9\19\)" + std::to_string(image.z)}}});
    return open(Series(images).path());
  };
  CHECK(open_with({})->index_to_world[3][0] == 10);
  const auto stripped = open_with({{0x00200032, ""}});
  CHECK(placement_of(*stripped) == Numbers{2, 0, 0, 9, 0, 3, 0, 19, 0, 0, 4, 0});
  CHECK_THAT(warnings_of(*stripped), ContainsSubstring("half a voxel"));
}

TEST_CASE("Philips's displayed values get a warning where they are not comparable", "[io][dicom]") {
  const auto warning = [](const std::string& slope) {
    const Series folder({{.z = 0, .more = {{0x2005100e, packed<float>({0.5})}}},
                         {.z = 4, .slope = slope, .more = {{0x2005100e, packed<float>({0.25})}}}});
    return warnings_of(*open(folder.path()));
  };
  CHECK(warning("2").empty());
  CHECK_THAT(warning("1"), ContainsSubstring("private scale"));
}

TEST_CASE("A grid of United Imaging is cut into its slices", "[io][dicom]") {
  const auto fault = open(kept_file("faults/uih_grid"));
  CHECK(fault->dims == glm::ivec3(16, 16, 9));
  CHECK(fault->frames == 2);
  CHECK(placement_of(*fault) == Numbers{3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0});
  CHECK(fault->warnings.empty());

  // Five slices lie in two rows of three, and here they descend.
  std::vector<Elements> tiles;
  for (const char* const z : {"8", "6", "4", "2", "0"})
    tiles.push_back({{0x00200032, std::string(R"(1\2\)") + z}});
  Image grid{.size = {9, 4},
             .pixels = ramp(36),
             .type = R"(ORIGINAL\PRIMARY\M\VFRAME)",
             .more = {{0x00200032, ""},
                      {0x00650010, "Image Private Header"},
                      {0x00651050, "5"},
                      {0x00651051, dicom_items(tiles)}}};
  const auto volume = open_bytes(grid.file());
  CHECK(profile_of(*volume) == Numbers{21, 18, 6, 3, 0});
  CHECK(placement_of(*volume) == Numbers{2, 0, 0, 1, 0, 3, 0, 2, 0, 0, 2, 0});
  grid.more.erase(0x00651051);
  CHECK_THAT(refusal_of_bytes(grid.file()), ContainsSubstring("lacks their positions"));
}

TEST_CASE("A mosaic that has lost its Siemens header gets a warning, or advice", "[io][dicom]") {
  Image mosaic{.size = {6, 4}, .pixels = ramp(24), .type = "MOSAIC"};
  CHECK_THAT(refusal_of_bytes(mosaic.file()), ContainsSubstring("export it from the scanner"));
  mosaic.more[0x0019100a] = packed<uint16_t>({3});
  const auto volume = open_bytes(mosaic.file());
  CHECK(profile_of(*volume) == Numbers{0, 3, 12});
  CHECK_THAT(warnings_of(*volume), ContainsSubstring("may be mirrored"));
}

}  // namespace
}  // namespace isolens::test
