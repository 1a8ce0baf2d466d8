#include "tests/release/compare/recordings.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace isolens::test::release {

namespace fs = std::filesystem;

Json Topic::cases() const { return Json::parse(read_file(release / "recorded" / (name + ".json"))); }

fs::path Topic::copy_of(const Json& written) const {
  return release / "recorded" / written.at("copy").get<std::string>();
}

std::vector<Topic> topics_of(const fs::path& release) {
  std::vector<Topic> topics;
  for (const fs::path& file : fs::directory_iterator(release / "recorded")) {
    if (file.extension() == ".json") topics.push_back({release, file.stem().string()});
  }
  std::ranges::sort(topics, {}, &Topic::name);
  return topics;
}

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

}  // namespace isolens::test::release
