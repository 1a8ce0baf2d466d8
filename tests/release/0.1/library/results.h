#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "kernels/rendering.h"

/// Named numbers, which are either printed or compared with those that were printed before.
class Results {
 public:
  void exact(const std::string& name, double value) { results_.push_back({name, value, 0}); }

  /// Forward passes give the same bits everywhere, so a hash (FNV-1a) stands for the array.
  template <class T>
  void bits(const std::string& name, const isolens::kernels::Buffer<T>& buffer, size_t count) {
    const std::vector<T> values = buffer.download(count);
    const auto* bytes = reinterpret_cast<const unsigned char*>(values.data());
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < count * sizeof(T); ++i) hash = (hash ^ bytes[i]) * 16777619U;
    exact(name, hash);
  }

  /// Backward passes add in no fixed order. Uneven weights make the sum tell the elements apart.
  template <class Real, class T>
  void gradient(const std::string& name, const isolens::kernels::Buffer<T>& buffer, size_t count) {
    constexpr double rounding_share = 1e-4;
    const std::vector<T> values = buffer.download(count);
    const auto* reals = reinterpret_cast<const Real*>(values.data());
    double sum = 0, magnitude = 0;
    for (size_t i = 0; i < count * sizeof(T) / sizeof(Real); ++i) {
      const double term = static_cast<double>(1 + i * 7 % 11) * isolens::kernels::to_real(reals[i]);
      sum += term;
      magnitude += std::abs(term);
    }
    // A half's last place is about a thousandth of it.
    const double tolerance = magnitude * rounding_share * (sizeof(Real) == 2 ? 10 : 1);
    results_.push_back({name + ".sum", sum, tolerance});
    results_.push_back({name + ".magnitude", magnitude, tolerance});
  }

  void print() const {
    for (const Result& result : results_) std::printf("%s %.17g\n", result.name.c_str(), result.value);
  }

  /// Names each difference.
  bool match(const char* path) const {
    std::map<std::string, double> recorded;
    std::ifstream file(path);
    for (std::string name; file >> name;) file >> recorded[name];
    bool is_same = recorded.size() == results_.size();
    if (!is_same) std::printf("%s has %zu results, and not %zu\n", path, recorded.size(), results_.size());
    for (const auto& [name, value, tolerance] : results_) {
      if (recorded.contains(name) && std::abs(value - recorded[name]) <= tolerance) continue;
      std::printf("%s was %.17g, and is %.17g\n", name.c_str(), recorded[name], value);
      is_same = false;
    }
    return is_same;
  }

 private:
  struct Result {
    std::string name;
    double value;
    double tolerance;
  };
  std::vector<Result> results_;
};
