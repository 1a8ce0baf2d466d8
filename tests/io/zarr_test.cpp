// Stores that are damaged or hostile. tests/python/test_zarr.py has those that zarr-python writes.
#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

using nlohmann::json;

/// An array of 4x3x4 bytes in two chunks, of which only the first is stored.
struct Store {
  ScratchFolder folder;
  json array{{"zarr_format", 2}, {"shape", {4, 3, 4}}, {"chunks", {2, 3, 4}}, {"dtype", "|u1"},
             {"fill_value", 7},  {"order", "C"},       {"filters", nullptr},  {"compressor", nullptr}};
  std::string chunk = packed<uint8_t>(ramp(24));

  std::string write(const std::string& key = "a.zarr") const {
    folder.write(key + "/.zarray", array.dump());
    folder.write(key + "/0.0.0", chunk);
    return (folder / key).string();
  }
};

TEST_CASE("A missing chunk of a store holds the fill value", "[io][zarr]") {
  std::vector<double> expected = ramp(24);
  expected.resize(48, 7);
  const Store store;
  CHECK(values_of(*open(store.write())) == expected);
  CHECK(values_of(*open(store.write() + "/.zarray")) == expected);
}

TEST_CASE("A damaged chunk is an error that names it", "[io][zarr]") {
  for (const char* const codec : {"", "gzip", "zlib", "zstd", "blosc", "lz4"}) {
    for (const std::string& bytes :
         {std::string(), std::string(23, 'x'), gzipped(std::string(25, 'x')), std::string(1 << 16, 'x')}) {
      CAPTURE(codec, bytes.size());
      Store store;
      if (*codec != '\0') store.array["compressor"] = {{"id", codec}};
      store.chunk = bytes;
      CHECK_THAT(refusal(store.write()), ContainsSubstring("a.zarr") && ContainsSubstring("0.0.0"));
    }
  }
}

TEST_CASE("A link to a chunk that is not there is no missing chunk", "[io][zarr][posix]") {
  const Store store;
  const std::string path = store.write();
  std::filesystem::create_symlink("elsewhere", path + "/1.0.0");
  CHECK_THAT(refusal(path), ContainsSubstring("1.0.0"));
}

TEST_CASE("Absurd or unknown metadata of a store is refused with its cause", "[io][zarr]") {
  const int64_t huge = int64_t{1} << 39;
  const std::vector<std::tuple<std::string, json, std::string>> cases{
      {"shape", {huge, huge, huge}, "too small"},
      {"shape", {9000, 9000, 9000}, "too small"},
      {"shape", {4, -3, 4}, "shape"},
      {"chunks", {huge, huge, huge}, "1 GiB"},
      {"chunks", {2, 0, 4}, "chunks"},
      {"chunks", {2, 3}, "a size for each axis"},
      {"dtype", "<c8", "plain numbers"},
      {"fill_value", 300, "fill_value"},
      {"zarr_format", 4, "zarr_format"},
      {"compressor", {{"id", "pickle"}}, "pickle"},
      {"filters", json::array({{{"id", "delta"}}}), "delta"}};
  for (const auto& [key, value, cause] : cases) {
    CAPTURE(key, value.dump());
    Store store;
    store.array[key] = value;
    CHECK_THAT(refusal(store.write()), ContainsSubstring(cause));
  }
}

TEST_CASE("A path in a store cannot leave it", "[io][zarr]") {
  const Store store;
  const std::string outside = store.write("outside");
  store.write("a.zarr/0");
  store.folder.write("a.zarr/.zgroup", R"({"zarr_format": 2})");
  const auto refusal_of_path = [&](const std::string& path) {
    const json image{{"datasets", json::array({{{"path", path}}})}};
    store.folder.write("a.zarr/.zattrs", json{{"multiscales", json::array({image})}}.dump());
    return refusal((store.folder / "a.zarr").string());
  };
  CHECK(refusal_of_path("0") == "opened");
  for (const std::string& path : {outside, std::string("../outside"), std::string("0/../../outside"),
                                  std::string("..\\outside"), std::string("C:outside")})
    CHECK_THAT(refusal_of_path(path), ContainsSubstring("leads out"));
}

}  // namespace
}  // namespace isolens::test
