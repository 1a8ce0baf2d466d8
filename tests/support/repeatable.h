// Random numbers and hashes that are the same with every standard library.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace isolens::testing {

class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  int between(int first, int last) {
    return first + static_cast<int>(engine_() % static_cast<uint32_t>(last - first + 1));
  }
  float uniform(float low, float high) {
    return low + (high - low) * (static_cast<float>(engine_() >> 8) * 0x1p-24F);
  }
  bool coin() { return between(0, 1) == 1; }

 private:
  std::mt19937 engine_;
};

/// For the seed or the length of a random run.
inline int setting_or(const char* variable, int usual) {
  const char* const text = std::getenv(variable);
  return text == nullptr ? usual : std::stoi(text);
}

/// FNV-1a over the bytes of several arrays.
template <class... T>
uint64_t hash_bytes(const std::vector<T>&... arrays) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const std::span<const std::byte> bytes : {std::as_bytes(std::span(arrays))...}) {
    for (const std::byte byte : bytes) hash = (hash ^ static_cast<uint64_t>(byte)) * 0x100000001b3;
  }
  return hash;
}

}  // namespace isolens::testing
