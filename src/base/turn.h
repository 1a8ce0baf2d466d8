#pragma once

#include <semaphore>

namespace isolens {

/// Holds one of a semaphore's places for as long as it lives.
class Turn {
 public:
  explicit Turn(std::counting_semaphore<>& places) : places_(places) { places_.acquire(); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { places_.release(); }

 private:
  std::counting_semaphore<>& places_;
};

}  // namespace isolens
