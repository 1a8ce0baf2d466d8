#include "scene/fields/settings.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <algorithm>
#include "base/errors.h"

namespace isolens {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::MessageMatches;
using Catch::Matchers::StartsWith;

Scene scene_with(const SceneSettings& settings) {
  auto volume = std::make_shared<Volume>();
  volume->dims = {5, 6, 7};
  volume->frames = 2;
  volume->preset_surfaces = {{.level = 1}, {.level = -1, .inside = Inside::below}};
  Scene scene = make_scene(volume);
  apply_settings(settings, scene);
  return scene;
}

TEST_CASE("Each scene field sets its own part of the scene", "[core]") {
  const Scene scene = scene_with({{"size", {"301X201"}},
                                  {"samples", {"1", "9"}},
                                  {"mode", {"Both"}},
                                  {"point-radius", {"2.5"}},
                                  {"background", {"transparent"}},
                                  {"azimuth", {"-10"}},
                                  {"elevation", {"+11"}},
                                  {"roll", {"1.2e1"}},
                                  {"zoom", {"13"}},
                                  {"field-of-view", {"14"}},
                                  {"orthographic", {}},
                                  {"pan", {"1,2,3"}},
                                  {"clip", {"0,0,1,-4"}},
                                  {"cap", {}},
                                  {"drop-nan", {}}});
  CHECK(scene.width == 301);
  CHECK(scene.height == 201);
  CHECK(scene.samples == 9);
  CHECK(scene.mode == DrawMode::both);
  CHECK(scene.point_radius == 2.5);
  CHECK(scene.background == Colour{0, 0, 0, 0});
  CHECK(scene.camera() == Camera{-10, 11, 12, 13, 14, true, {1, 2, 3}});
  CHECK(scene.clip_plane == glm::dvec4(0, 0, 1, -4));
  CHECK(scene.cap);
  CHECK(scene.drop_nan);
}

TEST_CASE("Levels replace the surfaces, and other values pair with them in order", "[core]") {
  CHECK(scene_with({}).surfaces().at(1).inside == Inside::below);
  CHECK(scene_with({{"level", {"4"}}}).surfaces().size() == 1);
  CHECK(scene_with({{"level", {"4", "5"}}}).surfaces().at(1).inside == Inside::above);

  const Scene scene = scene_with({{"level", {"4", "5", "6"}},
                                  {"colour", {"#f80", "#0A0B0C", "Navy"}},
                                  {"inside", {"above", "below", "label"}},
                                  {"frame", {"1"}},
                                  {"crop", {"0,1,2,3,4,5"}}});
  const kernels::CropBox crop{{0, 1, 2}, {3, 4, 5}};
  const auto check = [&](size_t index, double level, Inside inside, Colour colour) {
    CAPTURE(index);
    const Surface& surface = scene.surfaces().at(index);
    CHECK((surface.level == level && surface.inside == inside && surface.colour == colour));
    CHECK((surface.frame == 1 && surface.crop == crop));
  };
  check(0, 4, Inside::above, {0xff, 0x88, 0});
  check(1, 5, Inside::below, {10, 11, 12});
  check(2, 6, Inside::label, {0, 0, 0x80});
}

TEST_CASE("A level of none leaves no surface, and a frame then goes to the slices", "[core]") {
  const Scene scene = scene_with({{"level", {"none"}}, {"frame", {"1"}}, {"colour", {"red"}}});
  CHECK(scene.surfaces().empty());
  CHECK(sliced_frame(scene) == 1);
  CHECK_THROWS_AS(scene_with({{"level", {"none", "3"}}}), SettingError);
}

TEST_CASE("A typed value does what its text does", "[core]") {
  Scene typed = scene_with({{"level", {4.0, -0.5}},
                            {"size", {std::vector{30.0, 20.0}}},
                            {"cap", {true}},
                            {"clip", {FieldValue()}}});
  const Scene from_text =
      scene_with({{"level", {"4", "-0.5"}}, {"size", {"30x20"}}, {"cap", {"true"}}, {"clip", {"none"}}});
  typed.sources = from_text.sources;
  CHECK(typed == from_text);
  CHECK_THROWS_WITH(scene_with({{"samples", {2.5}}}), ContainsSubstring("whole number"));
  CHECK_THROWS_WITH(scene_with({{"zoom", {true}}}), ContainsSubstring("but got 'true'"));
}

TEST_CASE("An error names its settings in each front end's way, and changes nothing", "[core]") {
  Scene scene = scene_with({});
  const Scene before = scene;
  try {
    apply_settings({{"level", {1.0, 2.0}}, {"min-piece", {1.0, 2.0, 3.0}}}, scene);
    FAIL("three values were taken for two surfaces");
  } catch (const SettingError& error) {
    CHECK(error.message().setting() == "min-piece");
    CHECK_THAT(error.what(), StartsWith("--min-piece") && ContainsSubstring("--level"));
    CHECK_THAT(error.message().worded(Spelling::keyword),
               StartsWith("min_piece") && !ContainsSubstring("--"));
  }
  CHECK(scene == before);
  CHECK_THROWS_WITH(check_settings({{"azimut", {3.0}}}), ContainsSubstring("the nearest is --azimuth"));
}

TEST_CASE("Within a stage, the order of the fields makes no difference", "[core]") {
  // Each field gets the value that it has in this scene, in which most differ from their defaults.
  const Scene wanted = scene_with({{"level", {4.0}},
                                   {"inside", {"below"}},
                                   {"frame", {1.0}},
                                   {"crop", {"0,1,2,3,4,5"}},
                                   {"opacity", {0.5}},
                                   {"layers", {3.0}},
                                   {"inspect", {"depth"}},
                                   {"look", {"deep"}},
                                   {"slices", {true}},
                                   {"slice-frame", {1.0}},
                                   {"slice-cursor", {"1,2,3"}},
                                   {"slice-pan", {"1,0,0"}},
                                   {"slice-zoom", {2.0}},
                                   {"colour-frame", {1.0}},
                                   {"colour-map", {"ember"}},
                                   {"ruler", {"0,0,0,1,1,1"}},
                                   {"zoom", {2.0}},
                                   {"lasso", {"0,0,0,1,0,0,0,1,0"}},
                                   {"measure", {"0,0,0,1,1,1"}},
                                   {"text", {"a"}},
                                   {"keyframe", {"1: zoom=3"}},
                                   {"label-volume", {0.0}},
                                   {"overlay-volume", {0.0}},
                                   {"overlay-range", {"1,2"}},
                                   {"transfer", {"1:red:0,5:white:0.5"}},
                                   {"volume-render", {"mip"}},
                                   {"keep", {"nearest"}}});
  std::vector<const SceneField*> fields(fields_by_stage().rbegin(), fields_by_stage().rend());
  std::ranges::stable_sort(fields, {}, &SceneField::stage);
  Scene scene = make_scene(wanted.first_volume());
  scene.surfaces().resize(1);
  for (const SceneField* field : fields) {
    if (field->access.get != nullptr) field->access.set(*field, field_value(*field, wanted), scene, 0);
  }
  // Items get their ids in the order in which they are made.
  const auto without_ids = [](Scene numbered) {
    numbered.items.for_each_list([](auto& list) {
      for (Item& item : list) item.id = ItemId::none;
    });
    return numbered;
  };

  CHECK(without_ids(scene) == without_ids(wanted));
}

TEST_CASE("A malformed value is refused before any volume is loaded, by the name of its flag", "[core]") {
  const std::vector<std::pair<std::string, std::vector<std::string>>> malformed{
      {"level", {"", "abc", "1,5", "nan", "inf", "1e999", "+-1", "1 "}},
      {"size", {"100", "0x5", "5x", "16385x1", "1x2x3", "1.5x2", "99999999999x1"}},
      {"samples", {"0", "17", "2.5"}},
      {"mode", {"wire", "surface|points"}},
      {"colour", {"#12", "#12345g", "#-12345", "transparent", "mauve"}},
      {"zoom", {"0", "-1"}},
      {"frame", {"-1"}},
      {"crop", {"0,0,0,1,1", "2,0,0,2,1,1"}},
      {"clip", {"0,0,0,1", "1,2,3"}}};
  for (const auto& [name, values] : malformed) {
    for (const std::string& value : values) {
      CAPTURE(name, value);
      CHECK_THROWS_MATCHES(check_settings({{name, {value}}}), UsageError,
                           MessageMatches(StartsWith("--" + name)));
    }
  }
}

TEST_CASE("A value that does not suit the volume is refused once it is loaded", "[core]") {
  const SceneSettings frame{{"frame", {"2"}}};
  const SceneSettings crop{{"crop", {"4,0,0,9,9,9"}}};
  const SceneSettings colours{{"colour", {"red", "green", "blue"}}};
  for (const SceneSettings& settings : {frame, crop, colours}) CHECK_NOTHROW(check_settings(settings));
  CHECK_THROWS_WITH(scene_with(frame), ContainsSubstring("from 0 to 1"));
  CHECK_THROWS_WITH(scene_with(crop), ContainsSubstring("5x6x7"));
  CHECK_THROWS_WITH(scene_with(colours), ContainsSubstring("3 times for 2"));
}

}  // namespace
}  // namespace isolens
