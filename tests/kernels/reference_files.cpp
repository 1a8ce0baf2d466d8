#include "tests/kernels/reference_files.h"

#include <zlib.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>

namespace isolens::testing {
namespace {

size_t little_endian(const std::string& bytes, size_t offset, int width) {
  size_t value = 0;
  for (int i = 0; i < width; ++i)
    value |= size_t{static_cast<unsigned char>(bytes.at(offset + i))} << (8 * i);
  return value;
}

std::string inflated(std::string packed, size_t size) {
  std::string bytes(size, '\0');
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(size);
  REQUIRE(inflateInit2(&stream, -MAX_WBITS) == Z_OK);
  const int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  REQUIRE(status == Z_STREAM_END);
  return bytes;
}

ReferenceArray parse_npy(const std::string& npy) {
  const size_t data_start = 10 + little_endian(npy, 8, 2);
  const std::string header = npy.substr(10, data_start - 10);
  REQUIRE((header.find("'<f4'") != std::string::npos || header.find("'<i4'") != std::string::npos));
  REQUIRE(header.find("'fortran_order': False") != std::string::npos);
  ReferenceArray array{.bytes = npy.substr(data_start)};
  std::istringstream shape(header.substr(header.find('(') + 1));
  for (int side = 0; shape >> side; shape.ignore()) array.shape.push_back(side);
  return array;
}

}  // namespace

double relative_error(std::span<const float> found, std::span<const float> expected) {
  REQUIRE(found.size() == expected.size());
  double magnitude = 1e-30;
  double worst = 0;
  for (size_t i = 0; i < found.size(); ++i) {
    magnitude = std::max<double>(magnitude, std::abs(expected[i]));
    worst = std::isnan(found[i]) ? HUGE_VAL : std::max<double>(worst, std::abs(found[i] - expected[i]));
  }
  return worst / magnitude;
}

std::vector<std::filesystem::path> reference_files(std::string_view prefix) {
  const char* folder = std::getenv("ISOLENS_REFERENCE_DIR");
  if (folder == nullptr || *folder == '\0') SKIP("ISOLENS_REFERENCE_DIR is not set");
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with(prefix) && entry.path().extension() == ".npz")
      paths.push_back(entry);
  }
  if (paths.empty()) SKIP(folder << " has no " << prefix << "*.npz");
  std::ranges::sort(paths);
  return paths;
}

std::map<std::string, ReferenceArray> read_reference(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  const std::string zip{std::istreambuf_iterator<char>(file), {}};
  const size_t directory_end = zip.rfind("PK\5\6");
  REQUIRE(directory_end != std::string::npos);

  std::map<std::string, ReferenceArray> arrays;
  size_t entry = little_endian(zip, directory_end + 16, 4);
  for (size_t left = little_endian(zip, directory_end + 10, 2); left > 0; --left) {
    const auto field = [&](size_t offset, int width) { return little_endian(zip, entry + offset, width); };
    const size_t local = field(42, 4);
    const std::string stored = zip.substr(
        local + 30 + little_endian(zip, local + 26, 2) + little_endian(zip, local + 28, 2), field(20, 4));
    const std::filesystem::path name = zip.substr(entry + 46, field(28, 2));
    arrays[name.stem().string()] =
        parse_npy(field(10, 2) == Z_DEFLATED ? inflated(stored, field(24, 4)) : stored);
    entry += 46 + field(28, 2) + field(30, 2) + field(32, 2);
  }
  return arrays;
}

}  // namespace isolens::testing
